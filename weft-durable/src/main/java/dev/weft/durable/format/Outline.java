package dev.weft.durable.format;

import dev.weft.durable.format.Document.Progress;
import java.util.List;

/**
 * What a snapshot says of its stack, apart from the values. All the snapshots of one place in the code have the same.
 * {@link Document} explains the parts.
 *
 * @param sites each call that a frame is suspended in, once however many frames are there
 */
public record Outline(String kind, String state, List<Site> sites, Progress progress) {
    /** A call in a method, and the variables that are in scope there. */
    public record Site(
            String method,
            String label,
            String callee,
            int line,
            int version,
            String subject,
            List<Variable> variables) {}

    /** A variable without its value. */
    public record Variable(String name, String type, boolean live) {}

    /** The bytes to give an {@link Encoder}. */
    public byte[] encode() {
        Output out = Output.unlimited();
        out.array(5);
        out.name(kind);
        out.name(state);
        out.array(sites.size());
        sites.forEach(site -> write(site, out));
        for (List<String> labels : List.of(progress.passed(), progress.ahead())) {
            out.array(labels.size());
            labels.forEach(out::name);
        }
        return out.asByteString();
    }

    private static void write(Site site, Output out) {
        out.array(7);
        out.name(site.method);
        out.name(site.label);
        out.name(site.callee);
        out.integer(site.line);
        out.integer(site.version);
        out.name(site.subject);
        out.array(site.variables.size());
        for (Variable variable : site.variables) {
            out.array(3);
            out.name(variable.name);
            out.name(variable.type);
            out.simple(variable.live ? Cbor.TRUE : Cbor.FALSE);
        }
    }

    static Outline read(Input in) {
        in.expect(Cbor.ARRAY | 5);
        return new Outline(
                in.text(), in.text(), in.list(Outline::site), new Progress(in.list(Input::text), in.list(Input::text)));
    }

    private static Site site(Input in) {
        in.expect(Cbor.ARRAY | 7);
        return new Site(
                in.text(), in.text(), in.text(), in.integer(), in.integer(), in.text(), in.list(Outline::variable));
    }

    private static Variable variable(Input in) {
        in.expect(Cbor.ARRAY | 3);
        return new Variable(in.text(), in.text(), in.flag());
    }
}
