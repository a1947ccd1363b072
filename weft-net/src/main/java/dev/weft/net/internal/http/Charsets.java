package dev.weft.net.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts between text and the bytes of a message. What a charset cannot represent is refused, not replaced. */
public final class Charsets {
    /** One parameter of a media type, whose value is quoted or a token (RFC 9110, section 5.6.6). */
    private static final Pattern PARAMETER =
            Pattern.compile(";\\s*+([^=;\\s]++)\\s*+=\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^;]*+))");

    private Charsets() {}

    /**
     * Returns the charset that a {@code Content-Type} declares, or UTF-8 if it declares none. Netty's own method for this
     * does not understand quoted values, and takes an unknown charset for the default.
     *
     * @throws IllegalArgumentException if this JVM has no such charset
     */
    static Charset declaredBy(@Nullable CharSequence contentType) {
        if (contentType != null) {
            for (Matcher parameter = PARAMETER.matcher(contentType); parameter.find(); ) {
                if (parameter.group(1).equalsIgnoreCase("charset")) {
                    String quoted = parameter.group(2);
                    return Charset.forName(
                            quoted != null
                                    ? quoted.replace("\\", "")
                                    : parameter.group(3).strip());
                }
            }
        }
        return UTF_8;
    }

    /** Decodes part of a request, or refuses it with a 400 whose message begins with {@code what}. */
    static String decode(byte[] bytes, Charset charset, String what) {
        try {
            return charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException malformed) {
            throw new Refusal(400, what + " is not valid " + charset);
        }
    }

    /**
     * Encodes a response's text in the charset that its type declares.
     *
     * @throws IllegalArgumentException if this JVM cannot write that charset, or the charset lacks a character of the text
     */
    public static byte[] encode(String text, @Nullable CharSequence contentType) {
        Charset charset = declaredBy(contentType);
        if (!charset.equals(UTF_8)
                && !(charset.canEncode() && charset.newEncoder().canEncode(text))) {
            throw new IllegalArgumentException("The text cannot be written in " + charset + "; declare charset=utf-8");
        }
        return text.getBytes(charset);
    }
}
