import { spanKey } from "../document/document.js";
import { shortType } from "../document/type-names.js";
import { overlaps } from "../document/words.js";
import { type Bias, type Explanation, pooledBiases } from "../extractor/explain.js";
import { escapeMarkup } from "../markup.js";
import { DEPENDENCIES } from "../models/deeia/config.js";
import { page } from "./page.js";

type Explained = Explanation["arguments"][number];

/** The style sheet has a shade for each step up to this. */
const HOTTEST = 5;
const heat = (value: number, most: number): string => `heat${Math.round((HOTTEST * Math.abs(value)) / most) || 0}`;
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

function argumentPanel(text: string, { trigger, argument, aggregation }: Explained, isOpen: boolean): string {
  const { words, prompts, markers } = aggregation;
  const most = Math.max(...[...words, ...prompts.flat()].map(({ weight }) => weight));
  const shaded = (word: { text: string; weight: number }, kind = ""): string =>
    `<span class="${heat(word.weight, most)}${kind}" title="${percent(word.weight)}">${escapeMarkup(word.text)}</span>`;
  const ofText = words.map((word, index) => {
    const gap = text.slice(words[index - 1]?.end ?? word.start, word.start);
    const kind = overlaps(word, argument) ? " argument" : overlaps(word, trigger) ? " trigger" : "";
    // A window leaves out the sentences that no event needs.
    return (/[\p{L}\p{N}]/u.test(gap) ? " … " : gap && " ") + shaded(word, kind);
  });
  const ofPrompts = prompts.map((prompt) => prompt.map((word) => shaded(word)).join(" "));
  return `<details${isOpen ? " open" : ""}>
<summary>${escapeMarkup(argument.role)}: <b>${escapeMarkup(argument.text)}</b></summary>
<p>${ofText.join("")}</p>
<p><span class="quiet">Prompts:</span> ${ofPrompts.join(" / ")}</p>
<p class="quiet">The darkest word has ${percent(most)}. Markers and the sequence's first and last tokens have ${percent(markers)}.</p>
</details>`;
}

function documentSection({ document, arguments: explained }: Explanation): string {
  const mentions = [...Map.groupBy(explained, ({ type, trigger }) => `${type} ${spanKey(trigger)}`).values()].map(
    (same) => {
      const { type, trigger } = same[0];
      const panels = same.map((one) => argumentPanel(document.text, one, one === explained[0]));
      return `<h3>${escapeMarkup(`${shortType(type)} (${trigger.text})`)}</h3>\n${panels.join("\n")}`;
    },
  );
  return `<h2>${escapeMarkup(document.id)}</h2>\n${mentions.join("\n") || "<p>No arguments with weights to show.</p>"}`;
}

function biasTable(biases: readonly Bias[]): string {
  if (biases.length === 0) return "<p>None: the text has no events, or the model has no dependency bias.</p>";
  const most = Math.max(...biases.map(({ mean }) => Math.abs(mean)));
  const rows = [...Map.groupBy(biases, ({ layer }) => layer)].map(([layer, ofLayer]) => {
    const cells = DEPENDENCIES.map((wanted) => {
      const bias = ofLayer.find(({ kind }) => kind === wanted);
      if (!bias) return "<td></td>";
      return `<td class="${heat(bias.mean, most)}${bias.mean < 0 ? " negative" : ""}">${bias.mean.toFixed(3)}</td>`;
    });
    return `<tr><th>${layer}</th>${cells.join("")}</tr>`;
  });
  return `<table><tr><th>layer</th><th>within an event</th><th>between events</th></tr>\n${rows.join("\n")}</table>`;
}

/** A self-contained page of each argument's aggregation weights, and of the dependency bias over all the documents. */
export function explanationPage(explanations: readonly Explanation[]): string {
  const body = `<main>
<h1>What the arguments drew on</h1>
<p>Open an argument to see the words that its trigger (bold) and its role both attend to. The darker a word, the greater
its weight. The argument is underlined.</p>
${explanations.map(documentSection).join("\n")}
<h1>The dependency bias</h1>
<p>What each layer adds to the attention between prompts and triggers, as a mean over its heads and this text.</p>
${biasTable(pooledBiases(explanations.flatMap(({ biases }) => biases)))}
</main>`;
  return page("What the arguments drew on", body, { styleName: "explanation.css" });
}
