"use strict";

const TIMBRES = [[0, 1, 0.55, 0.12, 0.12, 0.02], [0, 1, 0.3, 0.18, 0.06, 0.03], [0, 1, 0.04, 0.45, 0.03, 0.15]];

let audio = null;

// A browser only lets sound start after a click or a key.
function wakeAudio() {
  audio = audio || new AudioContext();
  audio.resume();
  return audio;
}

function sing(output, midi, voice, start, end) {
  const tone = audio.createOscillator();
  const swell = audio.createGain();
  const partials = TIMBRES[voice % TIMBRES.length];
  tone.setPeriodicWave(audio.createPeriodicWave(new Float32Array(partials.length), Float32Array.from(partials)));
  tone.frequency.value = 440 * 2 ** ((midi - 69) / 12);
  swell.gain.setValueAtTime(0, start);
  swell.gain.setTargetAtTime(1, start, 0.015);
  swell.gain.setTargetAtTime(0, Math.max(start + 0.02, end - 0.05), 0.025);
  tone.connect(swell).connect(output);
  tone.start(start);
  tone.stop(end + 0.2);
}
