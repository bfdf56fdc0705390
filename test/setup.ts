import fc from "fast-check";

fc.configureGlobal({ seed: 20240811, numRuns: 60 });
