//! The UUIDs in `.meta` files, which are all that a scene knows an asset by.
//!
//! The engine gives a new UUID to a `.meta` file with a byte-order mark, and lets either of two files
//! with one UUID replace the other.

use crate::io::Overlay;
use fyrox::asset::metadata::ResourceMetadata;
use fyrox::{
    asset::{io::ResourceIo, manager::ResourceManager, registry::ResourceRegistry},
    core::{SafeLock, append_extension, log::Log, parking_lot::Mutex, uuid::Uuid},
    fxhash::hash64,
    walkdir::WalkDir,
};
use pollster::block_on;
use std::{
    collections::HashMap,
    ffi::OsStr,
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

/// How much of a folder is searched for assets.
const MOST_ENTRIES: usize = 50_000;
const DEEPEST: usize = 8;

/// The UUID in the text of a `.meta` file.
pub fn read_id(meta: &[u8]) -> Option<Uuid> {
    let meta: ResourceMetadata = ron::from_str(&encoding_rs::UTF_8.decode(meta).0).ok()?;
    Some(meta.resource_id)
}

fn id_on_disk(asset: &Path) -> Option<Uuid> {
    let meta = Some(append_extension(asset, "meta")).filter(|meta| meta.is_file())?;
    read_id(&std::fs::read(meta).ok()?).filter(|_| asset.exists())
}

/// Two assets whose `.meta` files have one UUID, as copying a folder makes.
#[derive(Clone, Debug, PartialEq)]
pub struct Twins {
    keeper: PathBuf,
    copy: PathBuf,
}

impl fmt::Display for Twins {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (keeper, copy) = (self.keeper.display(), self.copy.display());
        write!(
            f,
            "'{keeper}.meta' and '{copy}.meta' have the same UUID, and levels get the first. Delete the .meta file of the one that is a copy."
        )
    }
}

/// The assets in one folder on the disk, each with a UUID that no other has.
#[derive(Clone, Debug, Default)]
pub struct Identities {
    folder: PathBuf,
    /// Paths are relative to the folder.
    assets: HashMap<Uuid, PathBuf>,
    twins: Vec<Twins>,
}

impl Identities {
    /// Of twins, the one with the shorter path keeps the UUID, since a copy's name is usually longer.
    pub fn scan(folder: &Path) -> Self {
        let is_searched =
            |name: &OsStr| name != "target" && !name.as_encoded_bytes().starts_with(b".");
        let entries = WalkDir::new(folder).max_depth(DEEPEST).sort_by_file_name().into_iter();
        let entries =
            entries.filter_entry(|entry| entry.depth() == 0 || is_searched(entry.file_name()));
        let mut assets: Vec<_> = (entries.take(MOST_ENTRIES).flatten())
            .filter(|entry| entry.path().extension() == Some("meta".as_ref()))
            .map(|entry| entry.path().with_extension(""))
            .collect();
        assets.sort_by_key(|asset| asset.as_os_str().len());
        let mut identities = Self { folder: folder.into(), ..Self::default() };
        assets.iter().for_each(|asset| _ = identities.claim(asset));
        identities
    }

    /// Each asset's UUID and its path.
    pub fn assets(&self) -> impl Iterator<Item = (Uuid, PathBuf)> {
        self.assets.iter().map(|(&id, asset)| (id, self.folder.join(asset)))
    }

    /// The assets that share a UUID in their `.meta` files.
    pub fn twins(&self) -> &[Twins] {
        &self.twins
    }

    /// An asset's own UUID, or one made from its path if another asset still has that.
    fn claim(&mut self, asset: &Path) -> Option<Uuid> {
        let (mut id, name) = (id_on_disk(asset)?, asset.strip_prefix(&self.folder).ok()?);
        let keeper = self.assets.get(&id).filter(|&keeper| keeper != name);
        if let Some(keeper) = keeper.filter(|it| id_on_disk(&self.folder.join(it)) == Some(id)) {
            let twins = Twins { keeper: keeper.clone(), copy: name.into() };
            if !self.twins.contains(&twins) {
                self.twins.push(twins);
            }
            let path = hash64(&name.to_string_lossy().replace('\\', "/"));
            id = Uuid::from_u128(id.as_u128() ^ u128::from(path));
        }
        self.assets.insert(id, name.into());
        Some(id)
    }
}

/// Has the engine read `.meta` files by these rules. It is too late once the registry has loaded.
pub(crate) fn install(resources: &ResourceManager, data_folder: &Path) {
    if resources.registry_is_loaded() {
        return;
    }
    let (inner, identities) = (resources.resource_io(), Mutex::new(None));
    let (io, folder) = (inner.clone(), data_folder.to_owned());
    let read = move |path: &Path| {
        path.extension().filter(|&end| end == "meta")?;
        let mut id = read_id(&block_on(io.load_file(path)).ok()?)?;
        // Files that are not those of the working directory have been sorted out by their owner.
        if id_on_disk(&path.with_extension("")) == Some(id) && io.exists_sync(&folder) {
            let mut identities = identities.safe_lock();
            let known = identities.as_ref().map_or(0, |it: &Identities| it.twins.len());
            let identities = identities.get_or_insert_with(|| Identities::scan(&folder));
            id = identities.claim(&path.with_extension("")).unwrap_or(id);
            identities.twins[known..].iter().for_each(|twins| Log::warn(twins.to_string()));
        }
        Some(format!("(resource_id: \"{id}\")").into_bytes())
    };
    let io: Arc<dyn ResourceIo> = Arc::new(Overlay { inner, read });
    let mut state = resources.state();
    state.set_resource_io(io.clone());
    let (mut registry, mut new) = (state.resource_registry.safe_lock(), ResourceRegistry::new(io));
    new.set_path(registry.path());
    new.excluded_folders = registry.excluded_folders.clone();
    *registry = new;
}
