export const FILES = {
  "report.html": "The report, as one HTML page",
  "animals.csv": "Each animal and read-out, as CSV",
  "effects.csv": "Effects, as CSV",
  "power.csv": "Power at each size, as CSV",
  "needed.csv": "Animals needed, as CSV",
  "power.png": "Power curves, as PNG",
  "effects.png": "Effects, as PNG",
  "groups.png": "Read-outs by group, as PNG",
  "heatmaps.png": "Heat maps, as PNG",
  "result.json": "Everything, as JSON",
};

export const fileAddress = (study: string, name: string) =>
  `/api/v1/studies/${study}/files/${name}`;
