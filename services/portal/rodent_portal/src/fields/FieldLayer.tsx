import { useCallback, useId } from "react";
import type { Api } from "@/api/types";
import { floorCorners } from "@/plan/shapes";
import { usePicture } from "@/ui/usePicture";
import { paintField, type StimulusType } from "./paint";

interface FieldLayerProps {
  map: Api["FieldMap"];
  type: StimulusType;
  arena: Api["Arena"];
}

/** A field on a plan, clipped to the floor. Each picture stays until the next is ready. */
export function FieldLayer({ map, type, arena }: FieldLayerProps) {
  const clip = useId();
  const address = usePicture(useCallback(() => paintField(map.values, type), [map, type]));

  return (
    <>
      <clipPath id={clip}>
        <polygon points={floorCorners(arena).join(" ")} />
      </clipPath>
      <image
        data-field={type}
        data-step={map.step}
        href={address}
        width={arena.width}
        height={arena.depth}
        preserveAspectRatio="none"
        clipPath={`url(#${clip})`}
        pointerEvents="none"
      />
    </>
  );
}
