// What chart_data.c writes, and the part of dygraphs that the page uses.

/** Numbers as they are, or packed: see numbers.h. */
type Column = (number | null)[] | { decimals: number; packed: string };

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
}

interface Rule { at: number; label: string }

interface SeriesStyle {
  name: string;
  color: number;
  muted: boolean;
  highlighted: boolean;
  folded: boolean;
  dots: boolean;
  guide: boolean;
  width: number;
}

interface SeriesData extends SeriesStyle {
  x: Column;
  y: Column;
  low?: Column;
  high?: Column;
  hover?: string[];
}

/** Ascending in x. NaN is a gap, or no range. A stacked value stands on `base`. */
interface Series extends SeriesStyle {
  x: number[];
  y: number[];
  low: number[];
  high: number[];
  base: number[];
  hover: string[];
}

interface PanelData {
  title: string;
  mark: "line" | "area" | "scatter" | "bar" | "heatmap" | "state";
  y: AxisData;
  markers: boolean;
  step: boolean;
  stacked: boolean;
  states: string[];
  thresholds: Rule[];
  annotations: Rule[];
  series: SeriesData[];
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

interface Tick { v: number; label: string }

interface PlotArea { x: number; y: number; w: number; h: number }

/** A panel as it is shown now. */
interface Plot {
  data: PanelData;
  series: Series[];
  area: PlotArea;
  window: Span;
  range: Span;
  toX(x: number): number;
  toY(y: number): number;
}

/** A point under or near the pointer. */
interface Hit { series: Series; index: number }

type Gesture = (event: any, graph: Dygraph, context: object) => void;

declare class Dygraph {
  constructor(element: HTMLElement, rows: number[][], options: object);
  static defaultInteractionModel: Record<string, Gesture>;
  getArea(): PlotArea;
  resize(): void;
  toDataXCoord(x: number): number;
  toDomXCoord(x: number): number;
  toDomYCoord(y: number): number;
  updateOptions(options: object): void;
  xAxisRange(): Span;
  yAxisRange(): Span;
}
