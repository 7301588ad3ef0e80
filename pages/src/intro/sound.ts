// The intro's synthesized sounds. Nothing here runs until the user enables sound.

/** Starts the background hum and, if `alarm`, the alarm. Returns a function that stops them. */
export function playAmbience(alarm: boolean): () => void {
  const audio = new AudioContext();
  const hum = new OscillatorNode(audio, { type: "triangle", frequency: 58 });
  hum.connect(new GainNode(audio, { gain: 0.025 })).connect(audio.destination);
  hum.start();

  function playChime(...frequencies: number[]) {
    for (const [index, frequency] of frequencies.entries()) {
      const startTime = audio.currentTime + index * 0.2;
      const [tone, level] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0 })];
      level.gain.setTargetAtTime(0.12, startTime, 0.008).setTargetAtTime(0, startTime + 0.1, 0.07);
      tone.connect(level).connect(audio.destination);
      tone.start(startTime);
      tone.stop(startTime + 0.7);
    }
  }
  const playAlarm = () => playChime(880, 660, 880);
  const alarmTimer = alarm ? setInterval(playAlarm, 2000) : undefined;
  if (alarm) playAlarm();
  else playChime(392, 523);

  return () => {
    clearInterval(alarmTimer);
    void audio.close();
  };
}
