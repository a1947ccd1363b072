package dev.weft.benchmarks.snapshots;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import dev.weft.Generator;
import dev.weft.Suspends;
import dev.weft.benchmarks.report.Row;
import dev.weft.durable.Durable;
import dev.weft.durable.Snapshots;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/**
 * A list of records, and the three ways to store it. Weft stores a generator that holds the list. Kryo has its classes
 * registered, reuses its buffer, and keeps shared references as Weft does. Jackson writes CBOR, and does not keep them.
 */
public abstract class SnapshotRow extends Row {
    /** How far an order has come. */
    public enum Status {
        OPEN,
        PAID,
        SHIPPED
    }

    /** One line of an order. */
    public record Line(String product, int count, long cents, double weight, Status status) {}

    /** What the contenders store first, so that none has met only one class. */
    public record Customer(String name, List<String> tags, Map<String, Integer> visits) {}

    /** How many records there are. */
    @Param({"10", "10000"})
    public int size;

    final Snapshots snapshots =
            Snapshots.builder().allow(Line.class, Customer.class).build();
    final Kryo kryo = new Kryo();
    private final Output buffer = new Output(4_096, -1);
    private final ObjectMapper mapper = new ObjectMapper(new CBORFactory());
    final ObjectWriter writer = mapper.writerFor(new TypeReference<List<Line>>() {});
    final ObjectReader reader = mapper.readerFor(new TypeReference<List<Line>>() {});
    List<Line> lines = List.of();
    Generator<Integer> generator = holding(lines);

    @Setup
    public void prepare() throws IOException {
        kryo.setReferences(true);
        Stream.of(ArrayList.class, HashMap.class, Line.class, Status.class, Customer.class)
                .forEach(kryo::register);
        for (int i = 0; i < 2_000; i++) {
            List<Customer> customers = new ArrayList<>(
                    List.of(new Customer("c" + i, new ArrayList<>(List.of("new")), new HashMap<>(Map.of("May", i)))));
            expect(
                    1,
                    snapshots
                            .<Generator<Integer>>load(snapshots.save(holding(customers)))
                            .next());
            expect(1, withKryo(withKryo(customers)).size());
            expect(1, mapper.readValue(mapper.writeValueAsBytes(customers), Customer[].class).length);
        }
        lines = IntStream.range(0, size)
                .mapToObj(i -> new Line("product-" + i, i % 7, 1_999L * i, i / 8.0, Status.values()[i % 3]))
                .collect(Collectors.toCollection(ArrayList::new));
        generator = holding(lines);
        store();
    }

    /** Runs once the records exist. */
    void store() throws IOException {}

    final byte[] withKryo(List<?> records) {
        buffer.reset();
        kryo.writeObject(buffer, records);
        return buffer.toBytes();
    }

    final List<?> withKryo(byte[] bytes) {
        return kryo.readObject(new Input(bytes), ArrayList.class);
    }

    private static Generator<Integer> holding(List<?> records) {
        Generator<Integer> generator = Generator.of(out -> hold(out, records));
        generator.next();
        return generator;
    }

    @Durable("hold")
    @Suspends
    @SuppressWarnings({"UnusedLabel", "LabelledBreakTarget"})
    static void hold(Generator.Out<Integer> out, List<?> records) {
        out.yield(0);
        count:
        out.yield(records.size());
    }
}
