import { type CSSVariablesResolver, createTheme } from "@mantine/core";

export const theme = createTheme({
  fontFamily: "'Inter Variable', system-ui, sans-serif",
  headings: {
    fontWeight: "600",
    sizes: {
      h1: { fontSize: "1.5rem" },
      h2: { fontSize: "1.125rem" },
      h3: { fontSize: "0.95rem" },
    },
  },
  primaryColor: "lab",
  primaryShade: 7,
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  // biome-ignore format: one palette a row
  colors: {
    lab: ["#ecfaf7", "#d3f3ed", "#a5e5da", "#72d4c5", "#48c2b1", "#27a898", "#178d81", "#0f766e", "#0d5f59", "#0c4c48"],
    red: ["#fef2f2", "#fee2e2", "#fecaca", "#fca5a5", "#f88a8a", "#ef4444", "#dc2626", "#c01d1d", "#991b1b", "#7f1d1d"],
    yellow: ["#fffbeb", "#fef3c7", "#fde68a", "#fcd34d", "#fbbf24", "#f59e0b", "#d97706", "#a34a08", "#92400e", "#78350f"],
    dark: ["#e3e7ea", "#c3cad0", "#a3adb5", "#8a949d", "#3d464e", "#313940", "#272e34", "#1d2328", "#161b1f", "#101417"],
  },
  components: {
    Badge: { defaultProps: { variant: "light", radius: "sm", tt: "none", fw: 600 } },
    CloseButton: { defaultProps: { "aria-label": "Close" } },
    Modal: { defaultProps: { centered: true }, styles: { title: { fontWeight: 600 } } },
    Paper: { defaultProps: { withBorder: true } },
    Select: { defaultProps: { allowDeselect: false, checkIconPosition: "right" } },
    Tooltip: {
      defaultProps: {
        multiline: true,
        maw: 280,
        openDelay: 250,
        events: { hover: true, focus: true, touch: true },
      },
    },
  },
});

/** Mantine's own muted text falls short of WCAG's contrast. */
export const colourVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--mantine-color-dimmed": "#59636c",
    "--mantine-color-placeholder": "#6b757e",
    "--mantine-color-error": "var(--mantine-color-red-7)",
    "--page": "#f5f7f7",
    "--border": "var(--mantine-color-gray-3)",
  },
  dark: {
    "--mantine-color-dimmed": "var(--mantine-color-dark-2)",
    "--mantine-color-placeholder": "var(--mantine-color-dark-2)",
    "--mantine-color-error": "var(--mantine-color-red-4)",
    "--page": "var(--mantine-color-dark-8)",
    "--border": "var(--mantine-color-dark-4)",
  },
});
