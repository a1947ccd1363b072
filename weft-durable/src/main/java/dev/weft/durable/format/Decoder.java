package dev.weft.durable.format;

import java.util.ArrayList;
import java.util.List;

/** Reads a {@link Document} from bytes that may be anything. It follows the grammar, so nesting costs no stack. */
public final class Decoder {
    private static final Descriptions<Outline> OUTLINES = new Descriptions<>(Outline::read);
    private static final Descriptions<Shape> SHAPES = new Descriptions<>(Shape::read);

    private final Input in;

    private Decoder(byte[] bytes) {
        this.in = new Input(bytes, Envelope.HEAD, bytes.length - Envelope.TAIL);
    }

    /** The document reads its objects from {@code bytes}, which must not change while it is in use. */
    public static Document decode(byte[] bytes, int maxBytes) {
        int version = Envelope.check(bytes, maxBytes);
        Decoder decoder = new Decoder(bytes);
        Document document = version == 1 ? decoder.documentOfFormat1() : decoder.document();
        decoder.in.requireEnd();
        return document;
    }

    private Document document() {
        in.expect(Cbor.ARRAY | Encoder.PARTS);
        Outline outline = OUTLINES.read(in);
        List<Document.Frame> frames = in.list(same -> frame(outline.sites()));
        Object value = in.value();
        Table objects = new Table(in, rest -> rest.list(SHAPES::read));
        return new Document(outline.kind(), outline.state(), value, frames, objects, outline.progress());
    }

    private Document.Frame frame(List<Outline.Site> sites) {
        int values = in.arrayAfter(1);
        int number = in.integer();
        Input.require(number >= 0 && number < sites.size(), "a frame has no site");
        Outline.Site site = sites.get(number);
        Input.require(values == site.variables().size(), "a frame lacks variables");
        List<Document.Local> locals = new ArrayList<>(values);
        for (Outline.Variable variable : site.variables()) {
            if (!in.takes(Cbor.UNDEFINED)) {
                locals.add(new Document.Local(variable.name(), variable.type(), in.value(), variable.live()));
            }
        }
        return new Document.Frame(
                site.method(), site.label(), site.callee(), site.line(), locals, site.version(), site.subject());
    }

    private Document documentOfFormat1() {
        in.expect(Cbor.MAP | 6);
        String kind = key("kind").text();
        String state = key("state").text();
        Object value = key("value").value();
        List<Document.Frame> frames = key("frames").list(same -> frameOfFormat1());
        Table objects = new Table(key("objects"), rest -> key("shapes").list(Shape::read));
        return new Document(kind, state, value, frames, objects, null);
    }

    private Document.Frame frameOfFormat1() {
        in.expect(Cbor.ARRAY | 5);
        return new Document.Frame(
                in.text(), in.text(), in.text(), in.integer(), in.list(same -> localOfFormat1()), 1, "");
    }

    private Document.Local localOfFormat1() {
        in.expect(Cbor.ARRAY | 3);
        return new Document.Local(in.text(), in.text(), in.value(), false);
    }

    private Input key(String name) {
        Input.require(in.text().equals(name), "it lacks its " + name);
        return in;
    }
}
