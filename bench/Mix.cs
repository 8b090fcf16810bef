// Mix BANK SECONDS prints the CPU time, in µs for each second of music, and the memory that C# added.
using System;
using System.Diagnostics;
using Attacca;

static class Mix
{
    static void Main(string[] words)
    {
        int seconds = int.Parse(words[1]);
        long memory = Process.GetCurrentProcess().WorkingSet64;
        // One thread does it all, and the runtime's own measure of CPU time is too coarse.
        var watch = Stopwatch.StartNew();
        var engine = new Engine(new Score(words[0]), options: EngineOptions.NoThread);
        var samples = new float[2 * 128];
        for (int second = 0; second < seconds; ++second)
        {
            engine.SetState(second % 2 != 0 ? "loud" : "soft");
            for (int frame = 0; frame < 48000; frame += 128)
                engine.Render(samples);
        }
        long cost = (long)(1000 * watch.Elapsed.TotalMilliseconds / seconds);
        Console.WriteLine($"{cost} {(Process.GetCurrentProcess().PeakWorkingSet64 - memory) >> 20}");
    }
}
