import { element } from "../dom";

export type Cell = string | number | undefined;

export function download(url: string, title: string, extension: string): void {
  const link = element("a");
  link.href = url;
  link.download = `${title.toLowerCase().replace(/[^a-z0-9]+/g, "-")}.${extension}`;
  link.click();
}

/** Text that a spreadsheet would run as a formula gets an apostrophe in front. */
function csvField(cell: Cell): string {
  if (typeof cell !== "string") {
    return cell?.toString() ?? "";
  }
  return `"${cell.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
}

export function downloadCsv(rows: Cell[][], title: string): void {
  const text = rows.map((row) => row.map(csvField).join(",") + "\r\n").join("");
  download(URL.createObjectURL(new Blob([text], { type: "text/csv" })), title, "csv");
}
