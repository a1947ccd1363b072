package dev.weft.durable.format;

/** Refers to one of a document's objects by its place in the table. */
public record Ref(int index) {}
