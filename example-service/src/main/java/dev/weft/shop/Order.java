package dev.weft.shop;

/** One row of the table, and the input of the durable run that ships it. */
record Order(String id, String customer, String product, int cents) {}
