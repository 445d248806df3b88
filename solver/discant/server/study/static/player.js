// Plays a piece with one tone colour and one loudness, whatever its file asked for.

const LOUDNESS = 0.12;
const LEAD_IN = 0.15;
// Longer than the second to which a browser slows the timers of a hidden tab.
const AHEAD = 1.5;

// `onTime` is given the seconds played, and null at the end. The result stops it.
export function play({ sounds, seconds }, onTime) {
  const context = wakeAudio();
  const output = new GainNode(context, { gain: LOUDNESS });
  output.connect(context.destination);
  const start = context.currentTime + LEAD_IN;
  let next = 0;

  const stop = () => {
    clearInterval(timer);
    output.gain.setTargetAtTime(0, context.currentTime, 0.03);
    onTime(null);
  };
  const advance = () => {
    const now = context.currentTime - start;
    for (; next < sounds.length && sounds[next][0] < now + AHEAD; next++) {
      const [from, until, midi] = sounds[next];
      sing(output, midi, 1, start + from, start + until);
    }
    if (now > seconds + 0.2) stop();
    else onTime(Math.max(0, now));
  };
  const timer = setInterval(advance, 40);
  advance();
  return stop;
}
