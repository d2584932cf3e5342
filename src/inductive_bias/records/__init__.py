"""Jobs, their keys, their results, and the folders that hold them."""

from inductive_bias.records.jobs import Adaptation as Adaptation
from inductive_bias.records.jobs import FinetuneJob as FinetuneJob
from inductive_bias.records.jobs import Job as Job
from inductive_bias.records.jobs import ModelIdentity as ModelIdentity
from inductive_bias.records.jobs import OptionValue as OptionValue
from inductive_bias.records.jobs import OptionValues as OptionValues
from inductive_bias.records.jobs import Probe as Probe
from inductive_bias.records.jobs import ProbeJob as ProbeJob
from inductive_bias.records.jobs import Protocol as Protocol
from inductive_bias.records.jobs import Skipping as Skipping
from inductive_bias.records.keys import fingerprint as fingerprint
from inductive_bias.records.keys import stored_form as stored_form
from inductive_bias.records.results import Block as Block
from inductive_bias.records.results import Confusion as Confusion
from inductive_bias.records.results import CurvePoint as CurvePoint
from inductive_bias.records.results import FinetuneRecord as FinetuneRecord
from inductive_bias.records.results import FinetuneResult as FinetuneResult
from inductive_bias.records.results import Outcome as Outcome
from inductive_bias.records.results import ProbeRecord as ProbeRecord
from inductive_bias.records.results import ProbeResult as ProbeResult
from inductive_bias.records.results import Provenance as Provenance
from inductive_bias.records.results import Record as Record
from inductive_bias.records.results import TransferScore as TransferScore
