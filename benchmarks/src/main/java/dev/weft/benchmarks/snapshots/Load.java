package dev.weft.benchmarks.snapshots;

import dev.weft.Generator;
import dev.weft.benchmarks.report.Goal;
import java.io.IOException;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;

/** Bytes to records. */
public class Load extends SnapshotRow {
    private byte[] snapshot = {};
    private byte[] ofKryo = {};
    private byte[] ofJackson = {};

    @Override
    void store() throws IOException {
        snapshot = snapshots.save(generator);
        ofKryo = withKryo(lines);
        ofJackson = writer.writeValueAsBytes(lines);
    }

    @Benchmark
    @Goal("Load a snapshot of records")
    public long weft() {
        return expect(size, snapshots.<Generator<Integer>>load(snapshot).next());
    }

    @Benchmark
    public long kryo() {
        return expect(size, withKryo(ofKryo).size());
    }

    @Benchmark
    public long jackson() throws IOException {
        return expect(size, reader.<List<Line>>readValue(ofJackson).size());
    }
}
