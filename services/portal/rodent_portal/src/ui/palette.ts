import { useComputedColorScheme } from "@mantine/core";

const PALETTES = {
  light: ["#0f766e", "#c2570c", "#3b63c9", "#a8389b", "#6b7a0a", "#59636c"],
  dark: ["#48c2b1", "#f5a25d", "#8aacf7", "#e58fdb", "#c3d35a", "#c3cad0"],
};
export const DASHES = [[], [8, 4], [2, 4]];

export const useTheme = () => useComputedColorScheme("light", { getInitialValueInEffect: false });

/** The colours of a chart's series. The last is grey. */
export const usePalette = () => PALETTES[useTheme()];
