/** The first of the items that measure highest. */
export function maxBy<T>(items: readonly T[], measure: (item: T) => number): T {
  return items.reduce((best, item) => (measure(item) > measure(best) ? item : best));
}

export function sumBy<T>(items: Iterable<T>, measure: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += measure(item);
  return total;
}

/** The first of the values that occur most often. */
export function commonest<T>(values: readonly T[]): T {
  return maxBy([...Map.groupBy(values, (value) => value).values()], ({ length }) => length)[0];
}

/** The first index below `length` at which `reached` holds, given that it then goes on holding. */
export function firstIndex(length: number, reached: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (reached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
