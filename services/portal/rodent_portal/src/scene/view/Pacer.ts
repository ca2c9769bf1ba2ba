const SLOW_MS = 45;
const QUICK_MS = 20;
const FRAMES_TO_JUDGE = { slow: 3, quick: 120 };
const COARSEST = 0.5;
const SHARPEN_AFTER_MS = 300;
const USUAL_FRAME_MS = 16;
const LONGEST_FRAME_MS = 250;

/**
 * Draws only when asked, and for as long as `draw` returns true. Where frames are slow, moving
 * pictures are drawn with fewer pixels, and the last one is drawn again with all of them.
 */
export class Pacer {
  private frame = 0;
  private sharpening = 0;
  private isWanted = false;
  private drawnAt?: number;
  private detail = 1;
  private isSharp = true;
  private streak = { slow: 0, quick: 0 };

  constructor(private readonly draw: (seconds: number, detail: number) => boolean) {}

  get isAtRest(): boolean {
    return !this.frame && !this.sharpening;
  }

  readonly request = (): void => {
    this.isWanted = true;
    this.frame ||= requestAnimationFrame(this.tick);
  };

  stop(): void {
    cancelAnimationFrame(this.frame);
    clearTimeout(this.sharpening);
    this.frame = this.sharpening = 0;
  }

  private readonly tick = (now: number): void => {
    const elapsed = this.drawnAt === undefined ? undefined : now - this.drawnAt;
    this.stop();
    if (elapsed) this.judge(elapsed);
    this.drawnAt = this.isWanted ? now : undefined;
    if (this.isWanted) {
      // One more frame always follows, since its lateness is what tells the cost of this one.
      this.frame = requestAnimationFrame(this.tick);
      const seconds = Math.min(elapsed ?? USUAL_FRAME_MS, LONGEST_FRAME_MS) / 1000;
      // A change on its own is not movement, and need not be blurred first.
      this.isSharp = this.detail === 1 || (this.isSharp && elapsed === undefined);
      this.isWanted = this.draw(seconds, this.isSharp ? 1 : this.detail);
    } else if (!this.isSharp) {
      this.sharpening = window.setTimeout(() => {
        this.sharpening = 0;
        this.isSharp = true;
        if (this.draw(0, 1)) this.request();
      }, SHARPEN_AFTER_MS);
    }
  };

  private judge(elapsed: number): void {
    const slow = elapsed > SLOW_MS ? this.streak.slow + 1 : 0;
    const quick = elapsed < QUICK_MS ? this.streak.quick + 1 : 0;
    this.streak = { slow: slow % FRAMES_TO_JUDGE.slow, quick: quick % FRAMES_TO_JUDGE.quick };
    if (slow === FRAMES_TO_JUDGE.slow) this.detail = Math.max(this.detail - 0.25, COARSEST);
    if (quick === FRAMES_TO_JUDGE.quick) this.detail = Math.min(this.detail + 0.25, 1);
  }
}
