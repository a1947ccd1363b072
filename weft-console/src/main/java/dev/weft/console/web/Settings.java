package dev.weft.console.web;

import dev.weft.durable.cli.ValueType;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;

/** What a console was built with. {@code hosts} are in lower case. */
public record Settings(
        InetSocketAddress address,
        String token,
        Set<String> hosts,
        String title,
        List<ValueType> types,
        boolean readOnly) {}
