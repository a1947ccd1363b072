package dev.weft.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;

/** A client of one console, on a bare socket, so that a test decides every header. */
final class Visitor {
    record Answer(int status, String head, String body) {}

    private final URI console;
    private final Map<String, String> headers = new LinkedHashMap<>();

    Visitor(URI console) {
        this.console = console;
        headers.put("Host", console.getAuthority());
        headers.put("Origin", "http://" + console.getAuthority());
    }

    Visitor signIn() throws IOException {
        String head = get("/?" + console.getQuery()).head();
        return with("Cookie", head.replaceFirst("(?is).*Set-Cookie: ([^;]*).*", "$1"));
    }

    /** Null leaves the header out. */
    Visitor with(String header, String value) {
        headers.compute(header, (name, old) -> value);
        return this;
    }

    Answer get(String target) throws IOException {
        return send("GET", target, "");
    }

    Answer post(String target, String form) throws IOException {
        return send("POST", target, form);
    }

    Answer send(String method, String target, String body) throws IOException {
        StringBuilder request = new StringBuilder(method + " " + target + " HTTP/1.1\r\n");
        headers.forEach((name, value) -> request.append(name + ": " + value + "\r\n"));
        request.append("Connection: close\r\nContent-Length: " + body.length() + "\r\n\r\n" + body);
        try (Socket socket = new Socket(console.getHost(), console.getPort())) {
            socket.getOutputStream().write(request.toString().getBytes(UTF_8));
            String[] parts = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
            return new Answer(Integer.parseInt(parts[0].substring(9, 12)), parts[0], parts[1]);
        }
    }
}
