//! The settings with their defaults filled in, and the combinations that no real system allows.

use super::options::*;
use super::{Choice, Reader};
use crate::error::{Result, error};
use crate::limits;
use crate::pipeline::json::Json;

const DEFAULT_STATES: u32 = 300_000;
const MOST_RETRIES: u32 = i32::MAX as u32;
/// More retries than this are taken never to run out, so that the search need not count them.
const COUNTED_RETRIES: u32 = 10;
/// A broker remembers this many batches of each producer.
const IDEMPOTENT_IN_FLIGHT: u32 = 5;
const MOST_REPLICAS: u32 = 5;
const IN_FLIGHT: &str = "max.in.flight.requests.per.connection";

pub struct Config {
    pub scope: Scope,
    pub faults: FaultCounts,
    pub max_states: u32,
    pub source: SourceConfig,
    pub routing: RoutingConfig,
    pub producer: ProducerConfig,
    pub topic: TopicConfig,
    pub consumer: ConsumerConfig,
    pub sink: SinkConfig,
    /// An object of every setting's value, default or not.
    pub effective: Json,
}

pub struct SourceConfig {
    pub encoding: Encoding,
    pub database: String,
    pub transaction_size: usize,
    pub timestamps: Timestamps,
}

pub struct RoutingConfig {
    pub by: PartitionBy,
    pub columns: Option<String>,
    pub fallback: Option<PartitionBy>,
    pub hash: MaxwellHash,
    pub partitioner: Partitioner,
    pub explicit: u8,
}

pub struct ProducerConfig {
    pub kind: ProducerKind,
    pub acks: Acks,
    /// `None` never runs out.
    pub retries: Option<u8>,
    pub in_flight: usize,
    pub idempotent: bool,
    pub transactional: bool,
    pub position_commit: PositionCommit,
    /// Whether a send that finally fails stops the producer.
    pub stops_on_error: bool,
}

pub struct TopicConfig {
    pub name: String,
    pub partitions: u8,
    pub added: u8,
    pub cleanup: Cleanup,
    pub replicas: u8,
    pub min_in_sync: usize,
    pub unclean: bool,
    pub truncation: Truncation,
    /// The most records that a power loss can take from a log.
    pub unflushed: u8,
}

pub struct ConsumerConfig {
    pub kind: ConsumerKind,
    pub group: String,
    pub isolation: Isolation,
    pub reset: Reset,
    pub batches: Batches,
    pub shuffle: Shuffle,
    pub tasks: u8,
    pub sort: Sort,
    pub commit: Commit,
    pub store: Store,
}

pub struct SinkConfig {
    pub kind: SinkKind,
    pub write: Write,
    pub deletes_old_key: bool,
    pub version_type: VersionType,
    pub version: Version,
}

/// Reads settings, and notes the value that each one ends up with.
struct Settings<'a> {
    given: Reader<'a>,
    effective: Json,
    /// The first impossible combination. It waits, because a misspelt name is the better thing to report.
    conflict: Option<&'static str>,
}

impl Settings<'_> {
    fn note(&mut self, name: &str, value: Json) {
        self.effective.put(name, value);
    }

    fn choice<T: Choice>(&mut self, name: &'static str, default: T) -> Result<T> {
        Ok(T::ALL[self.position(name, T::NAMES, default.name())?])
    }

    fn position(&mut self, name: &'static str, words: &[&str], default: &str) -> Result<usize> {
        let given = self.given.position(name, words)?;
        let position = given.or(words.iter().position(|word| *word == default)).unwrap_or_default();
        self.note(name, words[position].into());
        Ok(position)
    }

    fn number(&mut self, name: &'static str, least: u32, most: u32, default: u32) -> Result<u32> {
        let number = self.given.number(name, least, most)?.unwrap_or(default);
        self.note(name, number.into());
        Ok(number)
    }

    fn switch(&mut self, name: &'static str, default: bool) -> Result<bool> {
        let switch = self.given.switch(name)?.unwrap_or(default);
        self.note(name, switch.into());
        Ok(switch)
    }

    /// Empty text counts as absent.
    fn text(&mut self, name: &'static str, default: Option<&str>) -> Result<Option<String>> {
        let text = self.given.text(name)?.filter(|text| !text.is_empty()).or(default);
        if let Some(text) = text {
            self.note(name, text.into());
        }
        Ok(text.map(str::to_owned))
    }

    fn refuse_if(&mut self, impossible: bool, conflict: &'static str) {
        if impossible {
            self.conflict.get_or_insert(conflict);
        }
    }
}

impl Config {
    pub fn read(settings: &Json, default_encoding: Encoding) -> Result<Config> {
        let mut settings =
            Settings { given: Reader::new("", settings)?, effective: Json::Object(Vec::new()), conflict: None };
        settings.given.value("data");
        let scope = settings.choice("scope", Scope::Pipeline)?;
        let mut faults = read_faults(&mut settings)?;
        let max_states = settings.number("max.states", 1, u32::MAX, DEFAULT_STATES)?;
        if max_states > limits::SEARCH_STATES {
            return Err(error!(Limit, "`max.states` is above {}", limits::SEARCH_STATES));
        }
        let source = SourceConfig {
            encoding: settings.choice("encoding", default_encoding)?,
            database: settings.text("database", Some("shop"))?.unwrap_or_default(),
            transaction_size: settings.number("transaction.size", 1, limits::PIPELINE_RECORDS as u32, 1)? as usize,
            timestamps: settings.choice("timestamps", Timestamps::Distinct)?,
        };
        let producer = read_producer(&mut settings)?;
        let topic = read_topic(&mut settings, scope)?;
        let routing = read_routing(&mut settings, producer.kind, &topic)?;
        let sink = read_sink(&mut settings)?;
        let consumer = read_consumer(&mut settings, sink.kind)?;
        settings.given.finish()?;
        if let Some(conflict) = settings.conflict {
            return Err(error!(Invalid, "{conflict}"));
        }
        // A compacted topic's cleaner runs whether or not anyone asks for it.
        if topic.cleanup == Cleanup::Compact && faults.of(Fault::Compaction) == 0 {
            faults.add(Fault::Compaction);
        }
        let effective = settings.effective;
        Ok(Config { scope, faults, max_states, source, routing, producer, topic, consumer, sink, effective })
    }
}

fn read_faults(settings: &mut Settings) -> Result<FaultCounts> {
    let listed = settings.given.list("faults")?.unwrap_or_default();
    if listed.len() > limits::PIPELINE_FAULTS {
        return Err(error!(Limit, "`faults` lists more than {} faults", limits::PIPELINE_FAULTS));
    }
    let mut faults = FaultCounts::default();
    for fault in listed {
        faults.add(Fault::ALL[settings.given.position_of("faults", fault, Fault::NAMES)?]);
    }
    settings.note("faults", Json::List(listed.to_vec()));
    Ok(faults)
}

fn read_producer(settings: &mut Settings) -> Result<ProducerConfig> {
    let kind = settings.choice("producer", ProducerKind::Maxwell)?;
    let is_maxwell = kind == ProducerKind::Maxwell;
    let client = settings.choice("kafka_version", if is_maxwell { Client::Version2 } else { Client::Version3 })?;
    let transactional = settings.text("transactional.id", None)?.is_some();
    let asked = settings.given.switch("enable.idempotence")?;
    let required = asked == Some(true) || transactional;

    let acks = match settings.given.position("acks", &["0", "1", "all", "-1"])? {
        Some(position) => Acks::ALL.get(position).copied().unwrap_or(Acks::All),
        None if required || client == Client::Version3 => Acks::All,
        None => Acks::Leader,
    };
    settings.note("acks", if acks == Acks::All { acks.name().into() } else { (acks as u8).into() });
    let retries = settings.number("retries", 0, MOST_RETRIES, MOST_RETRIES)?;
    let in_flight = settings.number(IN_FLIGHT, 1, i32::MAX as u32, 5)?;

    // A conflict is an error where idempotence was asked for, and turns it off where it was only the default.
    let mut idempotent = required || asked.unwrap_or(client == Client::Version3);
    for (conflicts, conflict) in [
        (asked == Some(false), "`transactional.id` needs `enable.idempotence`"),
        (acks != Acks::All, "`acks` must be `all` with `enable.idempotence` or `transactional.id`"),
        (retries == 0, "`retries` must be above 0 with `enable.idempotence` or `transactional.id`"),
        (
            in_flight > IDEMPOTENT_IN_FLIGHT,
            "`max.in.flight.requests.per.connection` must be at most 5 with `enable.idempotence` or `transactional.id`",
        ),
    ] {
        settings.refuse_if(conflicts && required, conflict);
        idempotent &= !conflicts;
    }
    settings.note("enable.idempotence", idempotent.into());

    let position_commit = settings.choice("position.commit", PositionCommit::AfterAck)?;
    settings.refuse_if(
        transactional && is_maxwell,
        "`transactional.id` needs `producer` to be `kafka`, because Maxwell never opens a Kafka transaction",
    );
    settings.refuse_if(
        position_commit == PositionCommit::InTransaction && !transactional,
        "`position.commit` can be `in-transaction` only with a `transactional.id`",
    );
    Ok(ProducerConfig {
        kind,
        acks,
        retries: (retries <= COUNTED_RETRIES).then_some(retries as u8),
        in_flight: in_flight as usize,
        idempotent,
        transactional,
        position_commit,
        stops_on_error: !settings.switch("ignore_producer_error", true)? || transactional,
    })
}

fn read_topic(settings: &mut Settings, scope: Scope) -> Result<TopicConfig> {
    let most = limits::PIPELINE_PARTITIONS as u32;
    let is_pipeline = scope == Scope::Pipeline;
    let partitions = settings.number("partitions", 1, most, if is_pipeline { 4 } else { 1 })? as u8;
    let flush = settings.given.number("flush.messages", 1, u32::MAX)?;
    if let Some(flush) = flush {
        settings.note("flush.messages", flush.into());
    }
    let topic = TopicConfig {
        name: settings.text("topic", Some("maxwell"))?.unwrap_or_default(),
        partitions: if is_pipeline { partitions } else { 1 },
        added: settings.number("partitions.added", 1, most, 1)? as u8,
        cleanup: settings.choice("cleanup.policy", Cleanup::Delete)?,
        replicas: settings.number("replication.factor", 1, MOST_REPLICAS, 3)? as u8,
        min_in_sync: settings.number("min.insync.replicas", 1, MOST_REPLICAS, 1)? as usize,
        unclean: settings.switch("unclean.leader.election.enable", false)?,
        truncation: settings.choice("truncation", Truncation::LeaderEpoch)?,
        unflushed: flush.and_then(|flush| u8::try_from(flush - 1).ok()).unwrap_or(u8::MAX),
    };
    settings.refuse_if(
        topic.min_in_sync > topic.replicas.into(),
        "`min.insync.replicas` is above `replication.factor`, so no record could ever be committed",
    );
    Ok(topic)
}

fn read_routing(settings: &mut Settings, kind: ProducerKind, topic: &TopicConfig) -> Result<RoutingConfig> {
    const FALLBACK: &str = "producer_partition_by_fallback";
    let fallback = settings.given.position(FALLBACK, &PartitionBy::NAMES[..4])?.map(|found| PartitionBy::ALL[found]);
    if let Some(fallback) = fallback {
        settings.note(FALLBACK, fallback.name().into());
    }
    let routing = RoutingConfig {
        by: settings.choice("producer_partition_by", PartitionBy::Database)?,
        columns: settings.text("producer_partition_columns", None)?,
        fallback,
        hash: settings.choice("kafka_partition_hash", MaxwellHash::Default)?,
        partitioner: settings.choice("partitioner", Partitioner::Key)?,
        explicit: settings.number("partition", 0, limits::PIPELINE_PARTITIONS as u32 - 1, 0)? as u8,
    };
    if kind == ProducerKind::Plain {
        settings.refuse_if(
            routing.partitioner == Partitioner::Explicit && routing.explicit >= topic.partitions,
            "`partition` must be below `partitions`, since partitions count from 0",
        );
        settings.refuse_if(
            routing.partitioner == Partitioner::Sticky && topic.cleanup == Cleanup::Compact,
            "`cleanup.policy` `compact` refuses the keyless records of `partitioner` `sticky`",
        );
    } else if routing.by == PartitionBy::Column {
        settings.refuse_if(routing.columns.is_none(), "partitioning by `column` needs `producer_partition_columns`");
        settings.refuse_if(fallback.is_none(), "partitioning by `column` needs `producer_partition_by_fallback`");
    }
    Ok(routing)
}

fn read_sink(settings: &mut Settings) -> Result<SinkConfig> {
    let sink = SinkConfig {
        kind: settings.choice("sink", SinkKind::Redis)?,
        write: settings.choice("sink.write", Write::Overwrite)?,
        deletes_old_key: settings.switch("sink.deletes.old.key", false)?,
        version_type: settings.choice("version_type", VersionType::Internal)?,
        version: settings.choice("version", Version::Sequence)?,
    };
    let is_elasticsearch = sink.kind == SinkKind::Elasticsearch;
    settings.refuse_if(
        sink.version_type != VersionType::Internal && !(is_elasticsearch && sink.write == Write::Overwrite),
        "an external `version_type` needs `sink` to be `elasticsearch` and `sink.write` to be `overwrite`",
    );
    settings.refuse_if(
        is_elasticsearch && sink.write == Write::Counter,
        "`sink.write` can be `counter` only where `sink` is `redis` or `database`",
    );
    Ok(sink)
}

fn read_consumer(settings: &mut Settings, sink: SinkKind) -> Result<ConsumerConfig> {
    let auto = settings.given.switch("enable.auto.commit")?;
    let commit = settings.choice("offsets.commit", if auto == Some(false) { Commit::After } else { Commit::Auto })?;
    settings.note("enable.auto.commit", (commit == Commit::Auto).into());
    let in_transaction = commit == Commit::InTransaction;
    let in_sink = if sink == SinkKind::Redis { Store::Redis } else { Store::Database };
    let consumer = ConsumerConfig {
        kind: settings.choice("consumer", ConsumerKind::Spark)?,
        group: settings.text("group.id", Some("job"))?.unwrap_or_default(),
        isolation: settings.choice("isolation.level", Isolation::Uncommitted)?,
        reset: settings.choice("auto.offset.reset", Reset::Latest)?,
        batches: settings.choice("batches", Batches::Any)?,
        shuffle: settings.choice("shuffle", Shuffle::None)?,
        tasks: settings.number("shuffle.partitions", 1, 200, 2)? as u8,
        sort: settings.choice("sort", Sort::None)?,
        commit,
        store: settings.choice("offsets.store", if in_transaction { in_sink } else { Store::Kafka })?,
    };
    for (impossible, conflict) in [
        (auto == Some(commit != Commit::Auto), "`enable.auto.commit` contradicts `offsets.commit`"),
        (
            commit == Commit::Auto && matches!(consumer.store, Store::Redis | Store::Database),
            "auto commit cannot reach this `offsets.store`; set `offsets.commit` to save the offsets yourself",
        ),
        (
            in_transaction && sink == SinkKind::Elasticsearch,
            "`offsets.commit` cannot be `in-transaction`, because the `sink` Elasticsearch has no transactions",
        ),
        (
            in_transaction && consumer.store != in_sink,
            "`offsets.store` must be the same as `sink` for `offsets.commit` to be `in-transaction`",
        ),
        (
            consumer.kind == ConsumerKind::Poll && consumer.shuffle != Shuffle::None,
            "`shuffle` needs `consumer` to be `spark`",
        ),
        (consumer.kind == ConsumerKind::Poll && consumer.sort != Sort::None, "`sort` needs `consumer` to be `spark`"),
    ] {
        settings.refuse_if(impossible, conflict);
    }
    Ok(consumer)
}
