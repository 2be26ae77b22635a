// What chart_data.c and details.c write, and what the scripts make of it.

/** Numbers as they are, or packed: see numbers.h. */
type Column = (number | null)[] | { decimals: number; rounded?: boolean; packed: string };

/** From magnitude `from` up, figures are divided by `size` and called `name`. */
interface UnitScale { from: number; size: number; name: string }

interface AxisData {
  label: string;
  unit: string;
  scales: UnitScale[];
  log: boolean;
  whole: boolean;
  min: number | null;
  max: number | null;
  /** Empty unless the values are indexes into this. */
  categories: string[];
  /** The categories that findings are about. */
  highlights: number[];
}

interface Rule { at: number; label: string }

interface SeriesStyle {
  name: string;
  color: number;
  muted: boolean;
  highlighted: boolean;
  folded: boolean;
  dots: boolean;
  errorBars: boolean;
  guide: boolean;
  guideLabel: string;
  width: number;
  /** Indexes: of the chart's details, and of that one's measures. */
  detail?: number;
  measure?: number;
}

/** `marks` are the lower whisker, the three quartiles and the upper whisker. A violin is `widths`
 * wide at `values`. */
interface BoxOf<Numbers> { marks: Numbers; outliers: Numbers; values: Numbers; widths: Numbers }

interface SeriesData extends SeriesStyle {
  x: Column;
  y: Column;
  low?: Column;
  high?: Column;
  hover?: string[];
  boxes?: (BoxOf<Column> & { x: number })[];
}

/** Rows at `x`, and summaries of the rows from `from` to `to`. Together they are all the rows. */
interface DetailData {
  step: number;
  gap: number | null;
  x: Column;
  from: Column;
  to: Column;
  measures: { y: Column; mean: Column; low: Column; high: Column }[];
}

/** It reaches from `x` to `end`. NaN is a gap in `y`, and no range in `low` and `high`. */
interface Point {
  x: number;
  end: number;
  y: number;
  low: number;
  high: number;
  /** What a stacked value stands on. */
  base: number;
  /** It sums up several rows. */
  isBin: boolean;
  hover?: string;
  box?: BoxOf<number[]>;
}

interface Series extends SeriesStyle {
  /** Ascending in x. */
  points: Point[];
  /** Whether the page carries its bins' means, and their extremes, rounded. */
  rounded: { y: boolean; ends: boolean };
}

interface LayerData {
  mark: "line" | "area" | "scatter" | "bar" | "histogram" | "ecdf" | "box" | "violin" | "heatmap"
    | "state";
  y: AxisData;
  /** Its axis lies to the right. */
  second: boolean;
  markers: boolean;
  step: boolean;
  stacked: boolean;
  states: string[];
  series: SeriesData[];
}

interface PanelData {
  title: string;
  /** Each title that holds a statistic, and its wording in a view of only some of the rows. */
  summedTitles: [string, string][];
  horizontal: boolean;
  thresholds: Rule[];
  annotations: Rule[];
  layers: LayerData[];
}

/** Each pair is a moment and the zone's offset from then on, in seconds. */
type Offsets = [number, number][];

interface ChartData {
  x: AxisData;
  /** Empty unless x is time. */
  offsets: Offsets;
  zone: string;
  columns: number;
  shareY: boolean;
  height: number;
  panels: PanelData[];
}

type Span = [number, number];

interface Tick { v: number; label: string; isMarked?: boolean }

/** Between the values in `span` and the pixels in `pixels`. */
interface Scale {
  span: Span;
  pixels: Span;
  place(value: number): number;
  value(pixel: number): number;
}

/** A layer as it is shown now. If it is `horizontal`, x runs down the page. */
interface Plot {
  layer: LayerData;
  series: Series[];
  x: Scale;
  y: Scale;
  horizontal: boolean;
  /** The panel has other layers. */
  isShared: boolean;
  /** The names of the series to bring forward, if any. */
  emphasis: Set<string>;
}

/** A point under or near the pointer. */
interface Hit { plot: Plot; series: Series; point: Point }

/** A chart or table. Its view is what a reader has changed, in the terms of a link. */
interface Block {
  readView(): URLSearchParams;
  /** Returns the element to scroll to, if that is not the whole block. */
  showView(view: URLSearchParams): Element | undefined;
}

type Canvas = CanvasRenderingContext2D;
