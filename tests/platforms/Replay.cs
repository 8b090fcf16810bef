// Replay SCORE CUES FRAMES, as replay.cpp does, and then tries what the wrapper must survive.
using System;
using System.Globalization;
using System.IO;
using System.Threading;
using Attacca;

static class Replay
{
    static void Expect(bool truth, string what)
    {
        if (!truth)
            throw new InvalidOperationException("expected " + what);
    }

    static void ExpectFailure<T>(Action action, string words)
        where T : Exception
    {
        try
        {
            action();
        }
        catch (T error) when (error.Message.Contains(words))
        {
            return;
        }
        Expect(false, words);
    }

    static void Main(string[] words)
    {
        Engine engine;
        using (var score = new Score(words[0])) engine = new Engine(score);
        foreach (string line in File.ReadLines(words[1]))
        {
            string[] cue = line.Split(' ');
            double value = cue.Length > 3 ? double.Parse(cue[3], CultureInfo.InvariantCulture) : 0;
            engine.Send((CommandType)Enum.Parse(typeof(CommandType), cue[1], true), cue[2], value,
                        frame: long.Parse(cue[0].Substring(1)));
        }
        var samples = new float[2 * int.Parse(words[2])];
        engine.Render(samples, 0, 500);
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int offset = 1000; offset < samples.Length; offset += 1000)
            engine.Render(samples, offset, 500);
        Expect(GC.GetAllocatedBytesForCurrentThread() == before, "rendering to allocate nothing");
        var bytes = new byte[4 * samples.Length];
        Buffer.BlockCopy(samples, 0, bytes, 0, bytes.Length);
        Console.OpenStandardOutput().Write(bytes, 0, bytes.Length);
        while (engine.PollEvent(out MusicEvent next))
            Console.Error.WriteLine($"{next.Frame} {next.Type} {next.Name}");

        Position position = engine.GetPosition();
        Expect(position.Frame == samples.Length / 2 && position.Tempo > 0 && position.PendingFrame == -1,
               "the position");
        Expect(engine.Describe().Contains(position.State), "the state in the snapshot");
        Expect(engine.Restore(engine.Save()) == "", "no warning");
        engine.SetSpeed(0.5, player: "main");
        engine.PushState(position.State);
        engine.Render(samples, 0, 2000);
        Expect(engine.GetPosition("main").Speed == 0.5, "half speed");
        ExpectFailure<AttaccaException>(() => engine.Skip("mian"), "did you mean 'main'");
        ExpectFailure<AttaccaException>(() => engine.SetState("näher"), "unknown state 'näher'");
        ExpectFailure<AttaccaException>(() => new Score("gone.toml").Dispose(), "no such file");
        ExpectFailure<ArgumentOutOfRangeException>(() => engine.Render(samples, 2, samples.Length / 2), "frames");
        var audio = new Thread(() =>
                               {
                                   while (engine.Render(samples, 0, 500))
                                       Thread.Yield();
                               });
        audio.Start();
        engine.Dispose();
        audio.Join();
        Expect(samples[999] == 0, "silence after Dispose");
        ExpectFailure<ObjectDisposedException>(() => engine.Stop(), "");
    }
}
