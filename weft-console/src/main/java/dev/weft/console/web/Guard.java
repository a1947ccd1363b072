package dev.weft.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.MessageDigest;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Decides who may use the console. There are three checks, against three strangers.
 *
 * <ul>
 *   <li>{@code Host} stops a web site that points its own DNS name at this machine.
 *   <li>{@code Origin} stops another page, even one on another port of this host, from using the operator's cookie.
 *   <li>The token stops whoever else can reach the port.
 * </ul>
 */
final class Guard {
    private static final Pattern HOST = Pattern.compile("([\\w.-]+|\\[[0-9a-f]*:[0-9a-f:.]+])(?::([0-9]{1,5}))?");
    private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]");

    private final Settings settings;

    Guard(Settings settings) {
        this.settings = settings;
    }

    /** Any port is accepted in {@code Host}, since a tunnel or a proxy has one of its own. */
    void requireOwnSite(HttpExchange exchange) {
        Matcher host = host(exchange);
        String name = host.group(1);
        if (!LOOPBACK.contains(name)
                && !settings.hosts().contains(name)
                && !isLiteralOf(name, exchange.getLocalAddress().getAddress())) {
            throw new Refused(
                    403, "This console does not answer to the name " + name + ". Allow it with --allow-host.");
        }
        String origin = exchange.getRequestHeaders().getFirst("Origin");
        boolean own = origin == null
                ? !exchange.getRequestMethod().equals("POST")
                : origin.equalsIgnoreCase("http://" + host.group())
                        || origin.equalsIgnoreCase("https://" + host.group());
        if (!own) {
            throw new Refused(403, "The request's Origin is not this console's.");
        }
    }

    boolean isToken(String candidate) {
        return MessageDigest.isEqual(candidate.getBytes(UTF_8), settings.token().getBytes(UTF_8));
    }

    boolean isSignedIn(HttpExchange exchange) {
        String prefix = cookieName(exchange) + "=";
        return exchange.getRequestHeaders().getOrDefault("Cookie", List.of()).stream()
                .flatMap(header -> Stream.of(header.split(";")))
                .map(String::strip)
                .anyMatch(cookie -> cookie.startsWith(prefix) && isToken(cookie.substring(prefix.length())));
    }

    /** With no {@code Path}, the cookie belongs to the console's own folder, also behind a proxy. */
    void signIn(HttpExchange exchange) {
        exchange.getResponseHeaders()
                .set("Set-Cookie", cookieName(exchange) + "=" + settings.token() + "; HttpOnly; SameSite=Lax");
    }

    /** A host's ports share their cookies, so two consoles would sign each other out if theirs had one name. */
    private static String cookieName(HttpExchange exchange) {
        return "weft-console-" + Objects.requireNonNullElse(host(exchange).group(2), "default");
    }

    private static Matcher host(HttpExchange exchange) {
        List<String> headers = exchange.getRequestHeaders().getOrDefault("Host", List.of());
        Matcher host = HOST.matcher(String.join(",", headers).toLowerCase(Locale.ROOT));
        if (!host.matches()) {
            throw new Refused(400, "The request needs one Host header, with a name and perhaps a port.");
        }
        return host;
    }

    /** An IPv6 address has many spellings. One in brackets is parsed, and never looked up. */
    private static boolean isLiteralOf(String name, InetAddress address) {
        try {
            return name.startsWith("[")
                    ? InetAddress.getByName(name).equals(address)
                    : name.equals(address.getHostAddress());
        } catch (UnknownHostException malformed) {
            return false;
        }
    }
}
