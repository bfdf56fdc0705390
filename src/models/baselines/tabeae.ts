// TabEAE: He et al., "Revisiting Event Argument Extraction", ACL 2023. The decoder reads a table, with the prompts as
// its header and a row for each event: its trigger, then its slots.
import { throughLayers } from "../../backbones/encoder.js";
import { longest, MASKED, partOf, type Token, tokenFeeds, tokenInputs } from "../../backbones/token-batch.js";
import { type Floats, floats } from "../../tensor/array.js";
import { add, matmul, mul, slice } from "../../tensor/operators.js";
import { input } from "../../tensor/tensor.js";
import { answersAndSlots, appendPrompt, type Layout, markText, type PromptToken } from "../deeia/marking.js";
import { type ArgumentNetwork, type NetworkSetup, withSlots } from "../deeia/network.js";
import { fuseSlots, poolingOf, selectorFeeds, selectSpans } from "../deeia/selectors.js";
import { decodeOnUpperLayers, encodeOnLowerLayers } from "../deeia/split.js";
import { byPrompt, type Query } from "../deeia/windows.js";
import { append, special } from "../sequence.js";

/** A cell starts as the mean of these rows of the encoded header, and of these of the encoded text. */
interface Cell {
  headerRows: number[];
  textRows: number[];
  /** The event whose row it is in. The header's cells have none. */
  query?: Query;
}

interface TableLayout extends Layout {
  /** The header. Each of its prompts is encoded alone: its positions start anew, and it sees only the tokens with its number. */
  prompt: (Token & { prompt: number })[];
  /** The slots, then the triggers, then the header. */
  cells: Cell[];
}

/** The header sees itself and the triggers. A slot and its trigger see each other, as do a slot and its role's name. */
function sees(a: Cell, b: Cell): boolean {
  const isTrigger = ({ headerRows }: Cell): boolean => headerRows.length === 0;
  if (a.query && b.query) return a === b || (a.query === b.query && (isTrigger(a) || isTrigger(b)));
  return (!a.query && (!b.query || isTrigger(b))) || a.headerRows.some((row) => b.headerRows.includes(row));
}

function pairMask<T>(windows: readonly (readonly T[])[], isOpen: (a: T, b: T) => boolean): Floats {
  const length = longest(windows);
  const mask = floats([windows.length, 1, length, length], MASKED);
  for (const [window, items] of windows.entries()) {
    for (const [row, a] of items.entries()) {
      for (const [column, b] of items.entries())
        if (isOpen(a, b)) mask.data[(window * length + row) * length + column] = 0;
    }
  }
  return mask;
}

export function tabEae({ backbone, config }: NetworkSetup): ArgumentNetwork {
  return withSlots<TableLayout>(config, {
    layOut(passage, window) {
      const text = markText(passage, window);
      const header: TableLayout["prompt"] = [];
      const prompts = new Map<Query, PromptToken[]>();
      const headerRows = new Map<Token, number>();
      for (const [prompt, queries] of byPrompt(window.queries, config).entries()) {
        const alone: Token[] = [];
        append(alone, special(passage.tokenizer.first));
        const tokens = appendPrompt(alone, [...queries[0].prompt.template, special(passage.tokenizer.separator)]);
        for (const query of queries) prompts.set(query, tokens);
        for (const token of alone) headerRows.set(token, header.push({ ...token, prompt }) - 1);
      }
      const { answers, slots } = answersAndSlots(
        text,
        (query) => prompts.get(query) ?? [],
        (token) => headerRows.get(token) ?? token.position,
      );
      const cells: Cell[] = [
        ...slots.map(({ query, roleRows, triggerRows }) => {
          const markers = [triggerRows[0], triggerRows[triggerRows.length - 1]];
          return { query, headerRows: roleRows, textRows: markers };
        }),
        ...[...text.triggers].map(([query, tokens]) => ({
          query,
          headerRows: [],
          textRows: tokens.map(({ position }) => position),
        })),
        ...header.map((_, row) => ({ headerRows: [row], textRows: [] })),
      ];
      return [{ ...window, passage, tokens: text.sequence, answers, slots, prompt: header, cells }];
    },

    feeds(layouts) {
      const [headers, cells] = [layouts.map(({ prompt }) => prompt), layouts.map((layout) => layout.cells)];
      const rowsOf = (part: "headerRows" | "textRows"): number[][][] =>
        cells.map((table) => table.map((cell) => cell[part]));
      const shares = floats([layouts.length, longest(cells), 1], 1);
      for (const [window, { slots }] of layouts.entries()) {
        shares.data.fill(0.5, window * longest(cells), window * longest(cells) + slots.length);
      }
      return {
        ...selectorFeeds(layouts),
        ...tokenFeeds(headers, "header"),
        promptsApart: pairMask(headers, (a, b) => a.prompt === b.prompt),
        tableMask: pairMask(cells, sees),
        fromHeader: poolingOf(rowsOf("headerRows"), longest(headers)),
        fromText: poolingOf(rowsOf("textRows"), longest(layouts.map(({ tokens }) => tokens))),
        shares,
      };
    },

    score(p, padded) {
      const { encoderLayers } = config;
      const [tokens, headerTokens] = [tokenInputs(padded), partOf("header", "tokens")];
      const memory = encodeOnLowerLayers(p, backbone, tokens, encoderLayers);
      const mask = input("promptsApart", ["batch", 1, headerTokens, headerTokens]);
      const header = encodeOnLowerLayers(p, backbone, { ...tokenInputs(false, "header"), mask }, encoderLayers);

      const summed = add(
        matmul(input("fromHeader", ["batch", "cells", headerTokens]), header),
        matmul(input("fromText", ["batch", "cells", "tokens"]), memory),
      );
      const table = decodeOnUpperLayers(p, backbone, mul(summed, input("shares", ["batch", "cells", 1])), {
        from: encoderLayers,
        mask: input("tableMask", ["batch", 1, "cells", "cells"]),
        memory,
        memoryMask: tokens.mask,
      });
      const text = throughLayers(p, backbone, memory, { from: encoderLayers, mask: tokens.mask });
      return selectSpans(p, fuseSlots(p, slice(table, ["batch", "slots", backbone.width])), text);
    },
  });
}
