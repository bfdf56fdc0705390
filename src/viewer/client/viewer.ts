import type { Document, Event } from "../../document/document.js";
import { shortType } from "../../document/type-names.js";
import { documentView } from "./document-view.js";
import { element } from "./dom.js";

const scoreOf = ({ mentions, salience = 1 }: Event): number =>
  mentions.length > 0 ? Math.max(...mentions.map(({ score = 1 }) => score)) : salience;

/** Shows documents in `root`, with filters by type and score, and a list where there are several. */
export function mountViewer(root: HTMLElement, documents: readonly Document[]): void {
  const types = [...new Set(documents.flatMap(({ events }) => events.map(({ type }) => type)))].sort();
  const options = types.map((name) => element("option", { value: name }, [shortType(name)]));
  const type = element("select", { onchange: render }, [element("option", { value: "" }, ["All types"]), ...options]);
  const score = element("input", { type: "range", min: "0", max: "1", step: "0.05", oninput: render });
  score.value = "0";
  const scoreShown = element("span", { className: "figure" });
  const heading = element("h1");
  const view = element("div");
  let current = 0;

  const entries = documents.map(({ id, text }, index) => {
    const count = element("span", { className: "quiet" });
    const onclick = (): void => {
      current = index;
      render();
    };
    const label = [
      element("strong", {}, [id]),
      count,
      element("span", { className: "opening quiet" }, [text.slice(0, 120)]),
    ];
    return { count, button: element("button", { type: "button", onclick }, label) };
  });

  function render(): void {
    const shown = documents.map(({ events }) =>
      events.filter((event) => (!type.value || event.type === type.value) && scoreOf(event) >= score.valueAsNumber),
    );
    for (const [index, { count, button }] of entries.entries()) {
      count.textContent = shown[index].length === 1 ? "1 event" : `${shown[index].length} events`;
      button.ariaCurrent = String(index === current);
    }
    scoreShown.textContent = score.valueAsNumber.toFixed(2);
    heading.textContent = documents[current]?.id ?? "No documents";
    if (documents[current]) view.replaceChildren(documentView(documents[current], shown[current]));
  }

  const filters = [element("label", {}, ["Type", type]), element("label", {}, ["Least score", score, scoreShown])];
  const list = element(
    "nav",
    { ariaLabel: "Documents" },
    entries.map(({ button }) => button),
  );
  root.className = "viewer";
  root.replaceChildren(
    ...(documents.length > 1 ? [list] : []),
    element("main", {}, [element("header", {}, [heading, ...filters]), view]),
  );
  render();
}
