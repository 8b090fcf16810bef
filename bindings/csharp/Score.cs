using System;

namespace Attacca
{
/// <summary>A validated score and its audio. Engines keep what they need, so it can be disposed of at any
/// time.</summary>
public sealed class Score : IDisposable
{
    internal readonly Native.ScoreHandle Handle;

    /// <summary>Loads a score, or opens a bank, from disk.</summary>
    public Score(string path)
    {
        Native.Check(Native.attacca_score_load(Native.Utf8(path), IntPtr.Zero, out Handle, IntPtr.Zero));
    }

    /// <summary>Copies a bank that is in memory. The name is for messages.</summary>
    public Score(byte[] bank, string name = "bank")
    {
        var size = (UIntPtr)(bank?.Length ?? 0);
        Native.Check(
            Native.attacca_score_load_memory(bank, size, Native.Utf8(name), IntPtr.Zero, out Handle, IntPtr.Zero));
    }

    /// <summary>The contract as JSON, as `attacca check --json` prints it.</summary>
    public string Describe()
    {
        Native.Check(Native.attacca_score_describe(Handle, out IntPtr json));
        return Native.TakeText(json);
    }

    public void Dispose() => Handle.Dispose();
}
}
