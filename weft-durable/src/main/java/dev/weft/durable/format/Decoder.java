package dev.weft.durable.format;

import static com.fasterxml.jackson.core.JsonToken.END_ARRAY;
import static com.fasterxml.jackson.core.JsonToken.FIELD_NAME;
import static com.fasterxml.jackson.core.JsonToken.START_ARRAY;
import static com.fasterxml.jackson.core.JsonToken.START_OBJECT;
import static com.fasterxml.jackson.core.JsonToken.VALUE_NUMBER_INT;
import static com.fasterxml.jackson.core.JsonToken.VALUE_STRING;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import com.fasterxml.jackson.dataformat.cbor.CBORParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a {@link Document} from bytes that may be anything. It follows the grammar and never recurses, so nesting costs
 * no stack, and it believes no length until the data has arrived.
 */
public final class Decoder {
    private static final CBORFactory CBOR = CBORFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE) // The whole input is bounded instead.
                    .build())
            .build();

    /** Reads one element, whose first token is the current one. */
    private interface Element<T extends @Nullable Object> {
        T read() throws IOException;
    }

    private record Row(int shape, List<@Nullable Object> items) {}

    private final CBORParser in;
    private final boolean isFormat1;
    private int highestRef = -1;
    private @Nullable Object[] scratch = new Object[16];

    private Decoder(CBORParser in, int version) {
        this.in = in;
        this.isFormat1 = version == 1;
    }

    public static Document decode(byte[] bytes, int maxBytes) {
        int version = Envelope.check(bytes, maxBytes);
        try (CBORParser in = CBOR.createParser(bytes, Envelope.HEAD, bytes.length - Envelope.HEAD - Envelope.TAIL)) {
            return new Decoder(in, version).document();
        } catch (Refusal refusal) {
            throw refusal;
        } catch (IOException | RuntimeException e) {
            throw new Refusal("the snapshot is malformed: it is not valid CBOR", e);
        }
    }

    private Document document() throws IOException {
        next().is(START_OBJECT);
        String kind = key("kind").text();
        String state = key("state").text();
        Object value = key("value").value();
        List<Document.Frame> frames = key("frames").is(START_ARRAY).rest(this::frame);
        List<Row> rows = key("objects")
                .is(START_ARRAY)
                .rest(() -> new Row(is(START_ARRAY).next().integer(), items()));
        List<Node> shapes = key("shapes").is(START_ARRAY).rest(this::shape);
        Document.Progress progress = isFormat1 ? null : new Document.Progress(labels("passed"), labels("ahead"));
        next().is(JsonToken.END_OBJECT);
        require(in.nextToken() == null, "data follows its end");
        require(highestRef < rows.size(), "it refers to an object that is not there");

        List<Node> objects = new ArrayList<>(rows.size());
        for (Row row : rows) {
            require(row.shape >= 0 && row.shape < shapes.size(), "an object has no shape");
            Node shape = shapes.get(row.shape);
            require(shape.fields().isEmpty() || shape.fields().size() == row.items.size(), "an object lacks fields");
            objects.add(shape.with(row.items));
        }
        return new Document(kind, state, value, frames, objects, progress);
    }

    private List<String> labels(String key) throws IOException {
        return key(key).is(START_ARRAY).rest(this::text);
    }

    private Document.Frame frame() throws IOException {
        is(START_ARRAY);
        Document.Frame frame = new Document.Frame(
                next().text(),
                next().text(),
                next().text(),
                next().integer(),
                next().is(START_ARRAY).rest(this::local),
                isFormat1 ? 1 : next().integer(),
                isFormat1 ? "" : next().text());
        next().is(END_ARRAY);
        return frame;
    }

    private Document.Local local() throws IOException {
        is(START_ARRAY);
        Document.Local local = new Document.Local(
                next().text(),
                next().text(),
                next().value(),
                !isFormat1 && next().in.getBooleanValue());
        next().is(END_ARRAY);
        return local;
    }

    private Node shape() throws IOException {
        String type = is(START_ARRAY).next().text();
        return new Node(type, rest(() -> new Node.Field(text(), next().text())), List.of());
    }

    private @Nullable Object value() throws IOException {
        return switch (in.currentToken()) {
            case VALUE_NULL -> null;
            case VALUE_TRUE -> true;
            case VALUE_FALSE -> false;
            case VALUE_STRING -> text();
            case VALUE_NUMBER_INT -> integer();
            case VALUE_NUMBER_FLOAT ->
                in.getNumberType() == JsonParser.NumberType.FLOAT
                        ? (Object) in.getFloatValue()
                        : (Object) in.getDoubleValue();
            case VALUE_EMBEDDED_OBJECT -> new Raw(in.getBinaryValue());
            default -> {
                Object value = is(START_ARRAY).next().in.hasToken(VALUE_STRING) ? tagged(text()) : ref();
                next().is(END_ARRAY);
                yield value;
            }
        };
    }

    private Ref ref() throws IOException {
        int index = integer();
        require(index >= 0, "it refers to an object that is not there");
        highestRef = Math.max(highestRef, index);
        return new Ref(index);
    }

    private Object tagged(String tag) throws IOException {
        long number = next().is(VALUE_NUMBER_INT).in.getLongValue();
        if (tag.equals("J")) {
            return number;
        } else if (tag.equals("S") && number == (short) number) {
            return (short) number;
        } else if (tag.equals("B") && number == (byte) number) {
            return (byte) number;
        }
        require(tag.equals("C") && number == (char) number, "a number is out of range, or of no known type");
        return (char) number;
    }

    /** The remaining values of the current array. */
    private List<@Nullable Object> items() throws IOException {
        int count = 0;
        while (!next().in.hasToken(END_ARRAY)) {
            if (count == scratch.length) {
                scratch = Arrays.copyOf(scratch, 2 * count);
            }
            scratch[count++] = value();
        }
        return Arrays.asList(Arrays.copyOf(scratch, count));
    }

    /** The remaining elements of the current array. */
    private <T extends @Nullable Object> List<T> rest(Element<T> element) throws IOException {
        List<T> elements = new ArrayList<>();
        while (!next().in.hasToken(END_ARRAY)) {
            elements.add(element.read());
        }
        return elements;
    }

    private Decoder key(String name) throws IOException {
        require(name.equals(next().is(FIELD_NAME).in.currentName()), "it lacks its " + name);
        return next();
    }

    private String text() throws IOException {
        return is(VALUE_STRING).in.getText();
    }

    private int integer() throws IOException {
        return is(VALUE_NUMBER_INT).in.getIntValue();
    }

    private Decoder next() throws IOException {
        require(in.nextToken() != null, "it ends early");
        require(in.getCurrentTag() < 0, "it has a CBOR tag");
        return this;
    }

    private Decoder is(JsonToken expected) {
        if (!in.hasToken(expected)) {
            throw Refusal.malformed("it has " + in.currentToken() + " in place of " + expected);
        }
        return this;
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw Refusal.malformed(otherwise);
        }
    }
}
