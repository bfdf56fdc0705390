import { mountViewer } from "./viewer.js";

mountViewer(
  document.getElementById("viewer") as HTMLElement,
  JSON.parse(document.getElementById("documents")?.textContent ?? ""),
);
