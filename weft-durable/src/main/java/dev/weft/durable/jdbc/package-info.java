/** The two databases behind {@link dev.weft.durable.store.Database}: their connections, transactions and checkpoints. */
@NullMarked
package dev.weft.durable.jdbc;

import org.jspecify.annotations.NullMarked;
