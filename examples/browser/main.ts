import { loadExtractor, mountViewer } from "docevents/browser";

const form = document.querySelector("form") as HTMLFormElement;
const [text, button, status] = form.elements as unknown as [HTMLTextAreaElement, HTMLButtonElement, HTMLOutputElement];

const extractor = await loadExtractor("/models/news");
button.disabled = false;
status.value = "";

form.onsubmit = async (event) => {
  event.preventDefault();
  const result = await extractor.extract({ id: "Your text", text: text.value });
  mountViewer(document.getElementById("viewer") as HTMLElement, [result]);
};
