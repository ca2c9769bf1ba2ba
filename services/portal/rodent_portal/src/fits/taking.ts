import type { Document } from "@/api/types";

/**
 * A document with the baseline rat of a fitted one. The fit was made with that one's profile and
 * responses, so they come too. A chosen model and all else stay.
 */
export function withFit(document: Document, fitted: Document): Document {
  const { rat, controller } = document;
  const variation = fitted.controller.variation ?? controller.variation;
  return {
    ...document,
    controller: { ...fitted.controller, model: controller.model, ...(variation && { variation }) },
    rat: {
      ...rat,
      max_speed: Math.max(rat.max_speed, fitted.rat.max_speed),
      max_turn_rate: Math.max(rat.max_turn_rate, fitted.rat.max_turn_rate),
    },
  };
}
