import { paie } from "./baselines/paie.js";
import { questionAnswering } from "./baselines/qa.js";
import { sequenceLabelling } from "./baselines/seq.js";
import { tabEae } from "./baselines/tabeae.js";
import type { DeeiaConfig } from "./deeia/config.js";
import { deeia } from "./deeia/deeia.js";
import { deeiaFeeds } from "./deeia/feeds.js";
import { layOut } from "./deeia/layout.js";
import { type ArgumentNetwork, type NetworkSetup, withSlots, withWordRoles } from "./deeia/network.js";

function deeiaNetwork({ backbone, config }: NetworkSetup): ArgumentNetwork {
  const slots = withSlots(config, {
    layOut: (passage, window) => [layOut(passage, window, config)],
    feeds: deeiaFeeds,
    score: (p, padded) => deeia(p, backbone, config, padded),
  });
  return config.wordRoles ? withWordRoles(config, slots) : slots;
}

const NETWORKS: Record<DeeiaConfig["network"], (setup: NetworkSetup) => ArgumentNetwork> = {
  deeia: deeiaNetwork,
  paie,
  tabeae: tabEae,
  qa: questionAnswering,
  seq: sequenceLabelling,
};

export function argumentNetwork(setup: NetworkSetup): ArgumentNetwork {
  return NETWORKS[setup.config.network](setup);
}
