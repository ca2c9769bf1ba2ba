import { useEffect, useState } from "react";

const TIME_TO_LOAD_MS = 5000;

/** An address for what `paint` paints. Each picture stays until the next is ready. */
export function usePicture(paint: () => HTMLCanvasElement): string | undefined {
  const [address, setAddress] = useState<string>();
  useEffect(() => {
    let wanted = true;
    let made: string | undefined;
    paint().toBlob((blob) => {
      if (!blob || !wanted) return;
      made = URL.createObjectURL(blob);
      setAddress(made);
    });
    return () => {
      wanted = false;
      setTimeout(() => made && URL.revokeObjectURL(made), TIME_TO_LOAD_MS);
    };
  }, [paint]);
  return address;
}
