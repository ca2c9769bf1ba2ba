import { useEffect, useId, useState } from "react";
import type { Api } from "@/api/types";
import { floorCorners } from "@/plan/shapes";
import { paintField, type StimulusType } from "./paint";

const TIME_TO_LOAD_MS = 5000;

interface FieldLayerProps {
  map: Api["FieldMap"];
  type: StimulusType;
  arena: Api["Arena"];
}

/** A field on a plan, clipped to the floor. Each picture stays until the next is ready. */
export function FieldLayer({ map, type, arena }: FieldLayerProps) {
  const clip = useId();
  const [address, setAddress] = useState<string>();
  useEffect(() => {
    let wanted = true;
    paintField(map.values, type).toBlob((blob) => {
      if (blob && wanted) setAddress(URL.createObjectURL(blob));
    });
    return () => {
      wanted = false;
    };
  }, [map, type]);
  useEffect(() => {
    if (address) return () => void setTimeout(() => URL.revokeObjectURL(address), TIME_TO_LOAD_MS);
  }, [address]);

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
