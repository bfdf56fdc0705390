// Beyond the paper: a second way to read the same pass. Each word is asked which of an event's roles, if any, has an
// argument that ends at it. Roles compete for a word here, as words do for a slot, so the two make different mistakes.
import { embedding, linear } from "../../tensor/layers.js";
import { add, asRows, gather, gelu, logSoftmax, matmul, mul, pick, reshape, sum } from "../../tensor/operators.js";
import { filled, type Parameters, uniform } from "../../tensor/parameters.js";
import { input, type Tensor } from "../../tensor/tensor.js";
import { DISTANCES } from "./distances.js";
import { answerVectors } from "./selectors.js";

const WIDTH = 256;

/** Log probabilities. */
export interface WordScores<T = Tensor> {
  /** Of no role, and then of each of the event's: [batch, events, answers, choices]. */
  roles: T;
  /** Of each length, for an argument that ends at the word: [batch, answers, lengths]. */
  lengths: T;
}

const project = (p: Parameters, name: string, x: Tensor): Tensor => linear(p, `deeia.words.${name}`, x, WIDTH);
const alike = (a: Tensor, b: Tensor): Tensor => matmul(a, b, { transposeRight: true, scale: WIDTH ** -0.5 });

function roleScores(p: Parameters, slots: Tensor, triggers: Tensor, words: Tensor): Tensor {
  const events = gather(asRows(triggers), input("eventSlots", ["batch", "events"], "int32"));
  const ofWord = (name: string): Tensor => reshape(project(p, name, words), ["batch", 1, "answers", WIDTH]);
  const ofEvent = (name: string): Tensor => reshape(project(p, name, events), ["batch", "events", 1, WIDTH]);
  const distances = input("wordDistances", ["batch", "events", "answers"], "int32");
  const pairs = [
    ofWord("word"),
    ofEvent("trigger"),
    mul(ofWord("wordFactor"), ofEvent("triggerFactor")),
    embedding(p, "deeia.words.distances", distances, [DISTANCES, WIDTH], uniform(0.5)),
  ].reduce((total, part) => add(total, part));

  // A role is known by its first slot, which has read the prompt, so this serves any schema.
  const roles = gather(asRows(project(p, "role", slots)), input("roleSlots", ["batch", "events", "choices"], "int32"));
  const scores = alike(p.dropout(gelu(pairs)), add(roles, p.get("deeia.words.anyRole", [WIDTH], filled(0))));
  const [isRole, prior] = ["isRole", "rolePrior"].map((name) => input(name, ["batch", "events", 1, "choices"]));
  return logSoftmax(add(mul(scores, isRole), prior));
}

/** Where an argument starts does not depend on its event, so all events teach this together. */
function lengthScores(p: Parameters, firsts: Tensor, lasts: Tensor, maxWords: number): Tensor {
  const shape = ["batch", "answers", maxWords];
  const spans = alike(project(p, "last", lasts), project(p, "first", firsts));
  const byLastWord = linear(p, "deeia.words.length", lasts, maxWords, filled(0));
  const scores = add(pick(spans, input("spanOffsets", shape, "int32")), byLastWord);
  return logSoftmax(add(scores, input("lengthPrior", shape)));
}

/** `slots`, and each one's trigger, are [batch, slots, width]. `hidden` is [batch, tokens, width]. */
export function wordRoles(
  p: Parameters,
  slots: Tensor,
  triggers: Tensor,
  hidden: Tensor,
  maxWords: number,
): WordScores {
  const [firsts, lasts] = [answerVectors(hidden, "firstRows"), answerVectors(hidden, "lastRows")];
  return {
    roles: roleScores(p, slots, triggers, mul(add(firsts, lasts), 0.5)),
    lengths: lengthScores(p, firsts, lasts, maxWords),
  };
}

export function wordLoss({ roles, lengths }: WordScores): Tensor {
  const likelihood = (name: string, scores: Tensor): Tensor => reshape(sum(mul(scores, input(name, scores.shape))), []);
  return mul(add(likelihood("roleTargets", roles), likelihood("lengthTargets", lengths)), -1);
}
