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
