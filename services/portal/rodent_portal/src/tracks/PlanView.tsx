import { Text } from "@mantine/core";
import { useMemo } from "react";
import type { Api, Document } from "@/api/types";
import { arenaId } from "@/document/arenas";
import { Arena } from "@/plan/layers";
import { Viewport } from "@/plan/Viewport";
import classes from "./Import.module.css";

interface PlanViewProps {
  document: Document;
  version: number;
  aligned?: Api["AlignedTrack"] | null;
}

export function PlanView({ document, version, aligned }: PlanViewProps) {
  const path = useMemo(
    () =>
      aligned?.strokes.map((stroke) => (stroke.length ? `M${stroke.join(" ")}h0` : "")).join(""),
    [aligned],
  );
  return (
    <figure className={classes.view}>
      <figcaption>
        On the plan{" "}
        <Text span inherit c="dimmed" fw={400}>
          of saved version {version}
        </Text>
      </figcaption>
      <div>
        <Viewport
          key={arenaId(document.arena)}
          label="The track on the plan"
          floor={document.arena}
        >
          <Arena document={document} rat={null}>
            {path && <path className={classes.path} data-track d={path} />}
          </Arena>
        </Viewport>
      </div>
    </figure>
  );
}
