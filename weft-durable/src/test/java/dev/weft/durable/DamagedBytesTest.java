package dev.weft.durable;

import static dev.weft.durable.ValuesTest.SNAPSHOTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import dev.weft.Generator;
import dev.weft.durable.format.Decoder;
import dev.weft.durable.format.Document;
import dev.weft.durable.format.Encoder;
import dev.weft.durable.format.Node;
import dev.weft.durable.format.Outline;
import dev.weft.durable.format.Output;
import dev.weft.durable.format.Raw;
import dev.weft.durable.format.Ref;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.format.Shape;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class DamagedBytesTest {
    private static final int LIMIT = 16 << 20;
    private static final AtomicBoolean TRAP_SPRUNG = new AtomicBoolean();
    private static final byte[] VALID = ValuesTest.save(SNAPSHOTS, List.of("a", 1L));

    @SuppressWarnings("unused")
    private static final class Trap {
        static {
            TRAP_SPRUNG.set(true);
        }
    }

    @Test
    void everyTruncationAndEveryFlippedBitIsRefused() {
        for (int length = 0; length < VALID.length; length++) {
            assertRefused(Arrays.copyOf(VALID, length), "truncated or altered");
        }
        for (int bit = 0; bit < 8 * VALID.length; bit++) {
            byte[] altered = VALID.clone();
            altered[bit / 8] ^= (byte) (1 << bit % 8);
            assertRefused(altered, bit < 32 ? "not a Weft snapshot" : "truncated or altered");
        }
    }

    /** Another implementation of CBOR reads the document, and the outline and shapes that are wrapped in it. */
    @Test
    void aSnapshotIsPlainCbor() throws IOException {
        String text = "\u00e9".repeat(70);
        byte[] bytes = ValuesTest.save(SNAPSHOTS, List.of(-300, 70_000, 1L << 40, 1.5f, 2.5, 'c', true, text, text));
        CBORMapper cbor = new CBORMapper();
        JsonNode document = cbor.readTree(bytes, 5, bytes.length - 9);
        assertThat(cbor.readTree(document.get(0).binaryValue()).get(0).asText()).isEqualTo("Generator");
        assertThat(cbor.readTree(document.get(4).get(0).binaryValue())).hasToString("[\"port\"]");
        assertThat(document.get(3))
                .hasToString("[[0],[1,-300,70000,[\"J\",1099511627776],1.5,2.5,[\"C\",99],true,[],[2]],[2,\"" + text
                        + "\"]]");
    }

    @Test
    void aTextThatIsNotUtf8IsRefused() {
        byte[] bytes = ValuesTest.save(SNAPSHOTS, List.of("\uFFFD ~"));
        assertThat(ValuesTest.copy(List.of("\uFFFD ~"))).containsExactly("\uFFFD ~");
        bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf(" ~")] = (byte) 0xFF;
        assertRefused(resealed(bytes), "not valid UTF-8");
    }

    @Test
    void aLaterVersionIsRefusedByNumber() {
        byte[] later = VALID.clone();
        later[4] = 3;
        assertRefused(resealed(later), "format version 3");
    }

    @Test
    void theSizeLimitHoldsInBothDirections() {
        Snapshots exact = Snapshots.builder().maxBytes(VALID.length).build();
        assertThat(ValuesTest.save(exact, List.of("a", 1L))).isEqualTo(VALID);
        Snapshots small = Snapshots.builder().maxBytes(VALID.length - 1).build();
        assertThatThrownBy(() -> small.load(VALID)).hasMessageContaining("larger than the limit");
        assertThatThrownBy(() -> ValuesTest.save(small, List.of("a", 1L)))
                .hasMessageContaining("larger than the limit");
        Snapshots endless = Snapshots.builder()
                .maxBytes(10_000)
                .codec(Random.class, random -> new Random(), (Random r) -> r)
                .build();
        assertThatThrownBy(() -> ValuesTest.save(endless, new Random())).hasMessageContaining("larger than the limit");
    }

    @Test
    void deepNestingAndHugeLengthsAreRefusedAtOnce() {
        String head = "5745465401a6646b696e646147657374617465616e6576616c7565";
        for (String value : List.of(
                "81".repeat(100_000), "9f".repeat(100_000), "5a7ffffff0", "7a7ffffff0", "9a7ffffff0", "c2490100")) {
            assertRefused(resealed(HexFormat.of().parseHex(head + value + "00000000")), "malformed");
        }
    }

    @Test
    void aClassThatTheBytesNameIsNotInitialised() {
        String trap = DamagedBytesTest.class.getName() + "$Trap";
        for (String type : List.of("object " + trap, "enum " + trap, "throwable " + trap, "array " + trap + "[]")) {
            assertRefused(holding(List.of(Node.of(type))), trap + " is not allowed");
        }
        assertThat(TRAP_SPRUNG).isFalse();
    }

    @Test
    void keysThatWouldTakeYearsToHashAreRefused() {
        List<Node> nodes = new ArrayList<>(List.of(Node.of("HashSet", new Ref(1))));
        for (int i = 1; i < 100; i++) {
            nodes.add(Node.of("ArrayList", new Ref(i + 1), new Ref(i + 1)));
        }
        nodes.add(Node.of("ArrayList"));
        assertRefused(holding(nodes), "keys of its sets and maps");
        nodes.set(100, Node.of("ArrayList", new Ref(1)));
        assertThatThrownBy(() -> SNAPSHOTS.load(holding(nodes))).isInstanceOf(SnapshotException.class);
    }

    /** The holder closes a cycle that no {@code hashCode} follows, and by which the lists are met last to first. */
    @Test
    void aCycleDoesNotHideWhatAKeyCosts() {
        for (String holder : List.of("array java.lang.Object[]", "ArrayDeque")) {
            List<Node> nodes = new ArrayList<>(List.of(Node.of("List", new Ref(101), new Ref(102))));
            List<Object> backwards = new ArrayList<>();
            for (int i = 1; i <= 100; i++) {
                nodes.add(Node.of("ArrayList", new Ref(i + 1), new Ref(i + 1)));
                backwards.add(0, new Ref(i));
            }
            nodes.add(Node.of(holder, backwards.toArray()));
            nodes.add(Node.of("HashSet", new Ref(1)));
            assertRefused(holding(nodes), "keys of its sets and maps");
        }
    }

    @Test
    void keysThatAllCollideAreRefusedBeforeTheyAreCompared() {
        List<Node> nodes = new ArrayList<>(List.of(new Node("HashSet", List.of(), new ArrayList<>())));
        List<Object> scalars = new ArrayList<>();
        for (int i = 1; i <= 20_000; i++) {
            nodes.get(0).items().add(new Ref(i));
            nodes.add(Node.of("List", i, -31 * i));
            long bits = ((long) i << 32) | i;
            scalars.add(i % 2 == 0 ? (Object) bits : (Object) Double.longBitsToDouble(bits));
        }
        assertRefused(holding(nodes), "share a hash code");
        assertRefused(holding(List.of(Node.of("HashSet", scalars.toArray()))), "share a hash code");
    }

    /** Each would copy the shared part, so a megabyte could ask for a hundred gigabytes. */
    @Test
    void objectsThatCopyAPartCannotShareIt() {
        String text = "x".repeat(100);
        for (String type : List.of("StringBuilder", "File", "Path", "URI")) {
            Node copier = Node.of(type, new Ref(3));
            Node pair = Node.of("List", new Ref(1), new Ref(2));
            assertRefused(holding(List.of(pair, copier, copier, Node.of("String", text))), "share a part");
        }
        assertThat(ValuesTest.copy(List.of(new File(text), new File(text)))).containsOnly(new File(text));

        List<Node> nodes = Decoder.decode(ValuesTest.save(SNAPSHOTS, List.of(new Error())), LIMIT)
                .objects()
                .nodes();
        int list = nodes.stream().map(Node::type).toList().indexOf("List");
        int error = nodes.stream().map(Node::type).toList().indexOf("throwable java.lang.Error");
        nodes.add(nodes.get(error));
        nodes.set(0, nodes.get(list).with(List.of(new Ref(error), new Ref(nodes.size() - 1))));
        assertRefused(holding(nodes), "share a part");
    }

    @Test
    void aDescriptionIsCutShortHoweverOftenAValueIsShared() {
        Document.Local local = new Document.Local("", "", new Ref(0), true);
        Document.Frame frame = new Document.Frame("", "", "", 1, Collections.nCopies(10_000, local), 1, "");
        Node wide = Node.of("List", Collections.nCopies(20, "x".repeat(200)).toArray());
        byte[] bytes = encode("", "", null, List.of(frame, frame), List.of(wide), Document.Progress.NONE);
        assertThat(SNAPSHOTS.describe(bytes).length()).isLessThan(1_100_000);
    }

    @Test
    void mutationsAreLoadedOrRefused() {
        fuzz(1, 3_000);
    }

    @Test
    @Tag("stress")
    void aMillionMutationsAreLoadedOrRefused() {
        fuzz(2, 1_000_000);
    }

    /** The checksum is put right after each mutation, so that the rest of the reader is reached. */
    private static void fuzz(long seed, int rounds) {
        Random random = new Random(seed);
        List<byte[]> corpus = new ArrayList<>();
        List<Object> samples = new ArrayList<>(ValuesTest.samples());
        samples.removeIf(sample -> sample instanceof String text && text.length() > 100);
        Exception exception = new IOException("failed", new IllegalStateException());
        List.of(exception, exception.getCause()).forEach(each -> each.setStackTrace(new StackTraceElement[0]));
        samples.addAll(List.of(exception, new ValuesTest.Link()));
        for (int i = 0; i < 200; i++) {
            List<Object> some =
                    random.ints(4, 0, samples.size()).mapToObj(samples::get).toList();
            Generator<Object> generator = Generator.of(out -> SnapshotsTest.each(out, some));
            generator.hasNext();
            corpus.add(SNAPSHOTS.save(generator));
        }
        int loaded = 0;
        for (int round = 0; round < rounds; round++) {
            byte[] parent = corpus.get(random.nextInt(corpus.size()));
            byte[] bytes = random.nextBoolean() ? mutateBytes(parent, random) : mutateGraph(parent, corpus, random);
            try {
                SNAPSHOTS.describe(bytes);
                SNAPSHOTS.<Generator<Object>>load(bytes).stream().forEach(element -> {});
                loaded++;
                if (isWellFormed(bytes)) {
                    corpus.set(100 + random.nextInt(100), bytes);
                }
            } catch (SnapshotException expected) {
                assertThat(expected).hasMessageStartingWith("Cannot ");
            } catch (RuntimeException | Error e) {
                throw new AssertionError(
                        "Round " + round + ": " + HexFormat.of().formatHex(bytes), e);
            }
        }
        assertThat(loaded).isBetween(rounds / 100, rounds / 2);
    }

    /** A load checks only the values that it reads, and a parent of further mutations must be sound throughout. */
    private static boolean isWellFormed(byte[] bytes) {
        try {
            Decoder.decode(bytes, LIMIT).objects().nodes();
            return true;
        } catch (Refusal malformed) {
            return false;
        }
    }

    private static byte[] mutateBytes(byte[] parent, Random random) {
        byte[] bytes = parent.clone();
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int at = 5 + random.nextInt(bytes.length - 9);
            int from = 5 + random.nextInt(bytes.length - 9);
            switch (random.nextInt(3)) {
                case 0 -> bytes[at] = (byte) random.nextInt(256);
                case 1 -> bytes[at] += (byte) (random.nextInt(5) - 2);
                default -> System.arraycopy(bytes, from, bytes, at, random.nextInt(bytes.length - Math.max(at, from)));
            }
        }
        return resealed(bytes);
    }

    /** Keeps the grammar, and changes types, items and references. */
    private static byte[] mutateGraph(byte[] parent, List<byte[]> corpus, Random random) {
        Document document = Decoder.decode(parent, LIMIT);
        List<Node> donors =
                Decoder.decode(corpus.get(random.nextInt(100)), LIMIT).objects().nodes();
        List<Node> nodes = document.objects().nodes();
        for (int edits = nodes.isEmpty() ? 0 : 1 + random.nextInt(3); edits > 0; edits--) {
            int index = random.nextInt(nodes.size());
            Node node = nodes.get(index);
            List<Object> items = new ArrayList<>(node.items());
            Object item = Arrays.asList(
                            new Ref(random.nextInt(nodes.size())),
                            new Ref(index),
                            null,
                            -1,
                            Long.MAX_VALUE,
                            "RED",
                            new Raw(new byte[3]))
                    .get(random.nextInt(7));
            if (items.isEmpty() || random.nextInt(4) == 0) {
                items.add(item);
            } else {
                items.set(random.nextInt(items.size()), item);
            }
            nodes.set(index, (random.nextInt(3) == 0 ? donors.get(random.nextInt(donors.size())) : node).with(items));
        }
        return encode(
                document.kind(), document.state(), document.value(), document.frames(), nodes, document.progress());
    }

    /** A generator whose held element is the first of these objects. */
    private static byte[] holding(List<Node> nodes) {
        Document.Frame frame = new Document.Frame("hold", "again", "Generator.Out.yield", 1, List.of(), 1, "");
        return encode("Generator", "holding", new Ref(0), List.of(frame), nodes, Document.Progress.NONE);
    }

    private static byte[] encode(
            String kind,
            String state,
            Object value,
            List<Document.Frame> frames,
            List<Node> nodes,
            Document.Progress progress) {
        Output out = new Output(0, LIMIT, () -> Encoder.tooLarge(LIMIT));
        Consumer<Object> write =
                item -> assertThat(item instanceof String text ? out.tryText(text) : out.tryValue(item))
                        .isTrue();
        Encoder encoder = new Encoder(out, 0);
        encoder.begin(
                new Outline(
                                kind,
                                state,
                                frames.stream().map(DamagedBytesTest::siteOf).toList(),
                                progress)
                        .encode(),
                frames.size());
        for (int i = 0; i < frames.size(); i++) {
            encoder.beginFrame(i, frames.get(i).locals().size());
            frames.get(i).locals().forEach(local -> write.accept(local.value()));
        }
        write.accept(value);
        encoder.beginObjects();
        Map<Node, Shape> shapes = new HashMap<>();
        for (int i = 0; i < nodes.size(); i++) {
            Node node = nodes.get(i);
            Shape shape =
                    shapes.computeIfAbsent(node.with(List.of()), empty -> new Shape(empty.type(), empty.fields()));
            encoder.beginObject(i, shape, node.items().size());
            node.items().forEach(write);
        }
        return encoder.finish();
    }

    private static Outline.Site siteOf(Document.Frame frame) {
        List<Outline.Variable> variables = frame.locals().stream()
                .map(local -> new Outline.Variable(local.name(), local.type(), local.live()))
                .toList();
        return new Outline.Site(
                frame.method(),
                frame.label(),
                frame.callee(),
                frame.line(),
                frame.version(),
                frame.subject(),
                variables);
    }

    private static byte[] resealed(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, bytes.length - 4);
        return ByteBuffer.wrap(bytes)
                .putInt(bytes.length - 4, (int) crc.getValue())
                .array();
    }

    private static void assertRefused(byte[] bytes, String reason) {
        assertThatThrownBy(() -> SNAPSHOTS.load(bytes))
                .isInstanceOf(SnapshotException.class)
                .hasMessageContaining(reason);
    }
}
