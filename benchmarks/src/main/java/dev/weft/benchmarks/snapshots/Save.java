package dev.weft.benchmarks.snapshots;

import dev.weft.benchmarks.report.Goal;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;

/** Records to bytes. */
public class Save extends SnapshotRow {
    @Benchmark
    @Goal("Save a snapshot of records")
    public byte[] weft() {
        return snapshots.save(generator);
    }

    @Benchmark
    public byte[] kryo() {
        return withKryo(lines);
    }

    @Benchmark
    public byte[] jackson() throws IOException {
        return writer.writeValueAsBytes(lines);
    }
}
