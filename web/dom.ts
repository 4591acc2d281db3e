/** Strings become text nodes, so a user's text is never read as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export function styled<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  return Object.assign(element(tag, ...children), { className });
}

export function button(label: string, action: () => void): HTMLButtonElement {
  const made = element("button", label);
  made.addEventListener("click", action);
  return made;
}

export function table(header: string[], rows: string[][]): HTMLElement {
  const line = (tag: "th" | "td", cells: string[]): HTMLElement =>
    element("tr", ...cells.map((cell) => element(tag, cell)));
  const body = element("tbody", ...rows.map((row) => line("td", row)));
  const frame = element("div", element("table", element("thead", line("th", header)), body));
  frame.className = "table";
  frame.tabIndex = 0;
  return frame;
}

/** Throws if the page has no such element. */
export function find<Kind>(root: ParentNode, selector: string, kind: new () => Kind): Kind {
  const found = root.querySelector(selector);
  if (!(found instanceof kind)) {
    throw new Error(`The page lacks ${selector}`);
  }
  return found;
}

export function byId(id: string): HTMLElement {
  return find(document, `#${id}`, HTMLElement);
}

export function inputById(id: string): HTMLInputElement {
  return find(document, `#${id}`, HTMLInputElement);
}
