import { Center, useComputedColorScheme } from "@mantine/core";
import { useReducedMotion } from "@mantine/hooks";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { Failure, Waiting } from "@/ui/states";
import type { StageProps } from "@/workspace/feed";
import { CameraControls } from "./CameraControls";
import classes from "./Scene.module.css";
import type { CameraName } from "./settings";
import { useGeometry } from "./useGeometry";
import { View } from "./view/View";

export interface SceneProps extends StageProps {
  /** In focus mode it shows no controls, and its keys still work. */
  bare: boolean;
  /** Called if WebGL cannot be had, or is lost for good. */
  onUnavailable: () => void;
}

export function Scene({ document, feed, overlay, bare, onUnavailable }: SceneProps) {
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<View>();
  const [camera, setCamera] = useState<CameraName>("Orbit");
  const { data: geometries, error, refetch } = useGeometry(document);
  const theme = useComputedColorScheme("light", { getInitialValueInEffect: false });
  const reducedMotion = useReducedMotion(false, { getInitialValueInEffect: false });
  const giveUp = useEffectEvent(onUnavailable);

  useEffect(() => {
    const opened = View.open(host.current as HTMLElement, () => giveUp());
    if (!opened) return giveUp();
    setView(opened);
    return () => opened.close();
  }, []);
  useEffect(() => {
    if (geometries)
      view?.show({ geometries, document, feed, overlay, camera, theme, reducedMotion });
  }, [view, geometries, document, feed, overlay, camera, theme, reducedMotion]);

  return (
    <div className={classes.scene}>
      <div ref={host} className={classes.host} />
      {!geometries && (
        <Center className={classes.state}>
          {error ? <Failure error={error} retry={refetch} /> : <Waiting />}
        </Center>
      )}
      <CameraControls
        bare={bare}
        camera={camera}
        onCamera={setCamera}
        onReset={() => view?.resetCamera()}
      />
    </div>
  );
}
