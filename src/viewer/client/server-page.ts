import { mountViewer } from "./viewer.js";

const form = document.querySelector("form") as HTMLFormElement;
const status = form.querySelector("output") as HTMLOutputElement;

form.onsubmit = async (event) => {
  event.preventDefault();
  const fields = new FormData(form);
  status.value = "Reading…";
  try {
    const response = await fetch("extract", {
      method: "POST",
      headers: {
        "content-type": "application/json",
        ...(fields.has("token") && { authorization: `Bearer ${fields.get("token")}` }),
      },
      body: JSON.stringify({ id: "Your text", text: fields.get("text") }),
    });
    const answer = await response.json();
    status.value = response.ok ? "" : answer.error;
    if (response.ok) mountViewer(document.getElementById("viewer") as HTMLElement, [answer]);
  } catch {
    status.value = "The server did not answer. Check that it is still running.";
  }
};
