const dateTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const formatTime = (iso: string | number): string => dateTime.format(new Date(iso));

export const formatNumber = (value: number, decimals = 2): string =>
  value.toLocaleString("en-GB", { maximumFractionDigits: decimals });

/** `wood_chip` becomes `Wood chip`. */
export const inWords = (name: string): string =>
  name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${formatNumber(count)} ${count === 1 ? noun : plural}`;

export const formatPercent = (share: number, decimals = 0): string =>
  `${formatNumber(100 * share, decimals)}%`;
