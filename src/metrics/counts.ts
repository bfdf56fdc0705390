/** What precision and recall are made of. */
export interface Counts {
  right: number;
  predicted: number;
  gold: number;
}

/** Precision, recall and F1 are percentages. */
export interface Score extends Counts {
  precision: number;
  recall: number;
  f1: number;
}

export function total(counts: readonly Counts[]): Counts {
  const sumOf = (field: keyof Counts): number => counts.reduce((sum, item) => sum + item[field], 0);
  return { right: sumOf("right"), predicted: sumOf("predicted"), gold: sumOf("gold") };
}

export function scoreOf(counts: Counts): Score {
  const { right, predicted, gold } = counts;
  const percent = (part: number, whole: number): number => (whole === 0 ? 0 : (100 * part) / whole);
  return {
    ...counts,
    precision: percent(right, predicted),
    recall: percent(right, gold),
    f1: percent(2 * right, predicted + gold),
  };
}

/** As the papers count: a repeated prediction counts once, and every gold item stays in the denominator. */
export function compare(predicted: readonly string[], gold: readonly string[]): Counts {
  const distinct = [...new Set(predicted)];
  const wanted = new Set(gold);
  return { right: distinct.filter((key) => wanted.has(key)).length, predicted: distinct.length, gold: gold.length };
}
