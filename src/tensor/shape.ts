/** A length known now, a name known at run time ("tokens"), or a product of both ("12*batch*tokens"). */
export type Dim = number | string;
export type Shape = readonly Dim[];

/** A mistake in a model's code or its inputs, told with the model's own names for tensors and axes. */
export class ShapeError extends Error {
  override name = "ShapeError";
}

export function factorsOf(dim: Dim): Dim[] {
  return typeof dim === "number" ? [dim] : dim.split("*").map((factor) => (/^\d+$/.test(factor) ? +factor : factor));
}

/** The product of `dims`, spelled so that equal products are equal values. */
export function product(dims: Shape): Dim {
  const factors = dims.flatMap(factorsOf);
  const names = factors.filter((factor) => typeof factor === "string").sort();
  const known = factors.reduce<number>((size, factor) => (typeof factor === "number" ? size * factor : size), 1);
  if (names.length === 0) return known;
  return (known === 1 ? names : [known, ...names]).join("*");
}

export function sameShape(a: Shape, b: Shape): boolean {
  return a.length === b.length && a.every((dim, axis) => dim === b[axis]);
}

/** NumPy's broadcasting; undefined where the shapes do not fit. */
export function broadcastShapes(a: Shape, b: Shape): Shape | undefined {
  const shape: Dim[] = [];
  for (let back = Math.max(a.length, b.length); back > 0; back--) {
    const left = a.at(-back) ?? 1;
    const right = b.at(-back) ?? 1;
    if (left !== right && left !== 1 && right !== 1) return undefined;
    shape.push(left === 1 ? right : left);
  }
  return shape;
}

export function showShape(shape: Shape): string {
  return `[${shape.join(", ")}]`;
}
