import { element } from "../dom";

export type Cell = string | number | undefined;

function save(content: Blob, name: string): void {
  Object.assign(element("a"), { href: URL.createObjectURL(content), download: name }).click();
}

/** Text that a spreadsheet would run as a formula gets an apostrophe in front. */
function csvField(cell: Cell): string {
  if (typeof cell !== "string") {
    return cell?.toString() ?? "";
  }
  return `"${cell.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
}

export function saveCsv(rows: Cell[][], name: string): void {
  const text = rows.map((row) => row.map(csvField).join(",") + "\r\n").join("");
  save(new Blob([text], { type: "text/csv" }), `${name}.csv`);
}

/** Three times as large, or as large as a phone's browser can draw. */
async function asPng(svg: Blob): Promise<Blob | null> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode();
  const { naturalWidth: width, naturalHeight: height } = image;
  const scale = Math.min(3, Math.sqrt(16e6 / width / height), 16_000 / height);
  const canvas = Object.assign(element("canvas"), { width: width * scale, height: height * scale });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => {
    canvas.toBlob(resolve);
  });
}

export async function savePicture(
  picture: SVGSVGElement,
  name: string,
  format: "svg" | "png",
): Promise<void> {
  const svg = new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
  const file = format === "svg" ? svg : await asPng(svg);
  if (file) {
    save(file, `${name}.${format}`);
  }
}
