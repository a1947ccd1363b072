package dev.weft.durable.store;

import dev.weft.durable.store.Rows.Logged;
import java.util.function.Consumer;

/** One engine's access to each of the tables. */
public final class Store {
    public final Database database;
    public final Runs runs;
    public final Leases leases;
    public final Signals signals;
    public final States states;
    public final Values values;
    public final History history;
    public final Listing listing;
    public final Interventions interventions;
    public final Purges purges;
    public final Quotas quotas;
    public final Schedules schedules;

    /** The listener is told of the events that {@link Interventions} commits. */
    public Store(Database database, Consumer<Logged> listener) {
        this.database = database;
        this.runs = new Runs(database);
        this.leases = new Leases(database);
        this.signals = new Signals(database);
        this.states = new States(database);
        this.values = new Values(database);
        this.history = new History(database);
        this.listing = new Listing(database);
        this.interventions = new Interventions(database, listener);
        this.purges = new Purges(database);
        this.quotas = new Quotas(database, leases);
        this.schedules = new Schedules(database);
    }
}
