package dev.weft.durable.format;

import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import com.fasterxml.jackson.dataformat.cbor.CBORGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes a {@link Document}. The same document always gives the same bytes. */
public final class Encoder {
    private static final CBORFactory CBOR = new CBORFactory();

    private record Shape(String type, List<Node.Field> fields) {
        @Override
        public int hashCode() {
            return type.hashCode(); // A type nearly always has one shape, and hashing its fields would cost more.
        }
    }

    private interface Element<T extends @Nullable Object> {
        void write(T element) throws IOException;
    }

    private final CBORGenerator out;
    private final Map<Shape, Integer> shapes = new LinkedHashMap<>();

    private @Nullable Node last;
    private int lastShape;

    private Encoder(CBORGenerator out) {
        this.out = out;
    }

    /** Empty if the bytes would be more than the limit. */
    public static Optional<byte[]> encode(Document document, int maxBytes) {
        ByteArrayOutputStream cbor = new ByteArrayOutputStream(512);
        try (CBORGenerator out = CBOR.createGenerator(cbor)) {
            new Encoder(out).document(document);
        } catch (IOException e) {
            throw new Refusal("a name in the snapshot is not valid Unicode", e);
        }
        if (cbor.size() > maxBytes - Envelope.HEAD - Envelope.TAIL) {
            return Optional.empty();
        }
        return Optional.of(Envelope.wrap(cbor.toByteArray()));
    }

    public static Refusal tooLarge(int maxBytes) {
        return Envelope.tooLarge(maxBytes);
    }

    private void document(Document document) throws IOException {
        out.writeStartObject(8);
        out.writeStringField("kind", document.kind());
        out.writeStringField("state", document.state());
        out.writeFieldName("value");
        value(document.value());
        out.writeFieldName("frames");
        array(document.frames(), this::frame);
        out.writeFieldName("objects");
        array(document.objects(), this::node);
        out.writeFieldName("shapes");
        array(List.copyOf(shapes.keySet()), this::shape);
        Document.Progress progress = Objects.requireNonNull(document.progress());
        out.writeFieldName("passed");
        array(progress.passed(), out::writeString);
        out.writeFieldName("ahead");
        array(progress.ahead(), out::writeString);
        out.writeEndObject();
    }

    private void frame(Document.Frame frame) throws IOException {
        out.writeStartArray(null, 7);
        out.writeString(frame.method());
        out.writeString(frame.label());
        out.writeString(frame.callee());
        out.writeNumber(frame.line());
        array(frame.locals(), local -> {
            out.writeStartArray(null, 4);
            out.writeString(local.name());
            out.writeString(local.type());
            value(local.value());
            out.writeBoolean(local.live());
            out.writeEndArray();
        });
        out.writeNumber(frame.version());
        out.writeString(frame.subject());
        out.writeEndArray();
    }

    private void node(Node node) throws IOException {
        out.writeStartArray(null, 1 + node.items().size());
        out.writeNumber(shapeOf(node));
        List<@Nullable Object> items = node.items();
        for (int i = 0; i < items.size(); i++) {
            value(items.get(i));
        }
        out.writeEndArray();
    }

    private int shapeOf(Node node) {
        if (last == null || !last.type().equals(node.type()) || last.fields() != node.fields()) {
            lastShape = shapes.computeIfAbsent(new Shape(node.type(), node.fields()), shape -> shapes.size());
            last = node;
        }
        return lastShape;
    }

    private void shape(Shape shape) throws IOException {
        out.writeStartArray(null, 1 + 2 * shape.fields().size());
        out.writeString(shape.type());
        for (Node.Field field : shape.fields()) {
            out.writeString(field.name());
            out.writeString(field.type());
        }
        out.writeEndArray();
    }

    private <T> void array(List<T> elements, Element<T> element) throws IOException {
        out.writeStartArray(null, elements.size());
        for (T each : elements) {
            element.write(each);
        }
        out.writeEndArray();
    }

    private void value(@Nullable Object value) throws IOException {
        if (value == null) {
            out.writeNull();
        } else if (value instanceof String text) {
            out.writeString(text);
        } else if (value instanceof Ref ref) {
            out.writeStartArray(null, 1);
            out.writeNumber(ref.index());
            out.writeEndArray();
        } else if (value instanceof Integer number) {
            out.writeNumber(number.intValue());
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Double number) {
            out.writeNumber(number.doubleValue());
        } else if (value instanceof Float number) {
            out.writeNumber(number.floatValue());
        } else if (value instanceof Raw raw) {
            out.writeBinary(raw.bytes());
        } else if (value instanceof Character character) {
            tagged("C", character);
        } else {
            tagged(value instanceof Long ? "J" : value instanceof Short ? "S" : "B", ((Number) value).longValue());
        }
    }

    private void tagged(String tag, long number) throws IOException {
        out.writeStartArray(null, 2);
        out.writeString(tag);
        out.writeNumber(number);
        out.writeEndArray();
    }
}
